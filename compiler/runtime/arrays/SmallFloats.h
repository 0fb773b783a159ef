#pragma once

// Exact conversions between fp32 and the four narrower formats, as an NVIDIA GPU does them. They
// have no branches, so that loops over them vectorise.

#include "compiler/support/DType.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdint>

namespace tilescope::runtime {

template <int ExponentBits, int MantissaBits>
class SmallFloat {
  static constexpr int dropped = 23 - MantissaBits;
  static constexpr int signBit = ExponentBits + MantissaBits;
  static constexpr uint32_t bias = (1U << (ExponentBits - 1)) - 1;
  static constexpr uint32_t rebias = (127 - bias) << 23;
  static constexpr uint32_t allOnes = (1U << signBit) - 1;
  static constexpr uint32_t mantissaMask = (1U << MantissaBits) - 1;
  /// fp8e4nv gives its top exponent to numbers, and keeps one NaN.
  static constexpr bool hasInfinity = ExponentBits != 4;
  static constexpr uint32_t firstSpecial = hasInfinity ? allOnes - mantissaMask : allOnes;
  static constexpr uint32_t largest = firstSpecial - 1;
  static constexpr bool saturates = signBit == 7;
  static constexpr uint32_t infinity32 = 0x7f800000;
  /// The fp32 whose last place is this format's smallest subnormal.
  static constexpr uint32_t subnormalAnchor = (127 - bias + 1 + dropped) << 23;

  static float real(uint32_t bits) { return std::bit_cast<float>(bits); }
  static uint32_t bitsOf(float value) { return std::bit_cast<uint32_t>(value); }

public:
  /// Keeps a NaN's payload, so that `encode` gives back the same bits.
  static float decode(uint32_t bits) {
    uint32_t magnitude = bits & allOnes;
    uint32_t wide = (magnitude << dropped) + rebias;
    if constexpr (rebias != 0) {
      uint32_t subnormal = bitsOf(real(subnormalAnchor + magnitude) - real(subnormalAnchor));
      wide = magnitude <= mantissaMask ? subnormal : wide;
      wide = magnitude >= firstSpecial ? infinity32 | magnitude << dropped : wide;
    }
    return real(wide | bits >> signBit << 31);
  }

  /// The bits of a value that came from `decode`, infinities too.
  static uint32_t encodeExact(float value) { return encodeUpTo(value, firstSpecial); }

  /// Rounds to nearest, ties to even. fp8 saturates; fp16 and bf16 overflow to infinity.
  static uint32_t encode(float value) {
    uint32_t bits = encodeUpTo(value, saturates ? largest : firstSpecial);
    return std::isnan(value) ? allOnes : bits;
  }

  static uint32_t encodeTowardZero(float value) {
    uint32_t bits = encode(value);
    if (hasInfinity && std::isinf(value))
      return encodeExact(value);
    return std::fabs(decode(bits)) > std::fabs(value) ? bits - 1 : bits;
  }

private:
  static uint32_t encodeUpTo(float value, uint32_t limit) {
    uint32_t magnitude = bitsOf(value) & 0x7fffffff;
    uint32_t half = (1U << (dropped - 1)) - 1 + (magnitude >> dropped & 1);
    uint32_t bits = (magnitude - rebias + half) >> dropped;
    if constexpr (rebias != 0) {
      // The host's own addition does the rounding.
      uint32_t subnormal = bitsOf(real(magnitude) + real(subnormalAnchor)) - subnormalAnchor;
      bits = magnitude < rebias + (1U << 23) ? subnormal : bits;
    }
    uint32_t nan = firstSpecial | (magnitude >> dropped & mantissaMask);
    bits = magnitude > infinity32 ? nan : std::min(bits, limit);
    return bits | bitsOf(value) >> 31 << signBit;
  }
};

using Fp16 = SmallFloat<5, 10>;
using Bf16 = SmallFloat<8, 7>;
using Fp8E4 = SmallFloat<4, 3>;
using Fp8E5 = SmallFloat<5, 2>;

inline bool isSmallFloat(DType dtype) { return isFloat(dtype) && bitWidth(dtype) < 32; }

/// Calls `visitor` with an object of the class for `dtype`, which is a small float.
template <typename Visitor>
auto visitSmallFloat(DType dtype, Visitor visitor) {
  switch (dtype) {
  case DType::Fp16: return visitor(Fp16());
  case DType::Bf16: return visitor(Bf16());
  case DType::Fp8E4: return visitor(Fp8E4());
  default: return visitor(Fp8E5());
  }
}

inline float narrowTowardZero(double value) {
  auto nearest = static_cast<float>(value);
  bool overshoots = std::fabs(double(nearest)) > std::fabs(value);
  return std::bit_cast<float>(std::bit_cast<uint32_t>(nearest) - overshoots);
}

/// Sets the last bit of an inexact result, so that rounding it to a small float gives what
/// rounding `value` itself would.
inline float narrowToOdd(double value) {
  float truncated = narrowTowardZero(value);
  return std::bit_cast<float>(std::bit_cast<uint32_t>(truncated) | (double(truncated) != value));
}

inline float narrowToOdd(uint64_t value) {
  constexpr uint64_t lost = 0x7ff;
  if (value >> 53 != 0 && (value & lost) != 0)
    value = (value & ~lost) | (lost + 1);
  return narrowToOdd(double(value));
}

inline float narrowToOdd(int64_t value) {
  return value < 0 ? -narrowToOdd(0 - uint64_t(value)) : narrowToOdd(uint64_t(value));
}

} // namespace tilescope::runtime
