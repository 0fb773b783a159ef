#include "compiler/runtime/arrays/Elements.h"

#include "compiler/runtime/arrays/SmallFloats.h"

#include "llvm/Support/MathExtras.h"

namespace tilescope::runtime {
namespace {

static_assert(std::endian::native == std::endian::little, "arrays have the GPU's byte order");

uint64_t saturate(double value, DType dtype) {
  int bits = bitWidth(dtype);
  if (std::isnan(value))
    return 0;
  if (!isSignedInteger(dtype))
    return value >= std::ldexp(1, bits) ? llvm::maxUIntN(bits) : uint64_t(std::max(value, 0.0));
  double limit = std::ldexp(1, bits - 1);
  return value >= limit ? llvm::maxIntN(bits) : int64_t(std::max(value, -limit));
}

template <typename Value>
uint64_t bitsOf(DType dtype, Value value) {
  if (dtype == DType::I1)
    return value != 0;
  if (dtype == DType::Fp64)
    return std::bit_cast<uint64_t>(double(value));
  if (dtype == DType::Fp32)
    return std::bit_cast<uint32_t>(float(value));
  if (isFloat(dtype))
    return visitSmallFloat(dtype, [&](auto small) { return small.encode(narrowToOdd(value)); });
  uint64_t whole = std::is_integral_v<Value> ? uint64_t(value) : saturate(double(value), dtype);
  return whole & llvm::maxUIntN(bitWidth(dtype));
}

} // namespace

double toDouble(Number number) {
  return std::visit([](auto value) { return double(value); }, number);
}

Number readElement(DType dtype, const void *memory) {
  uint64_t bits = 0;
  std::memcpy(&bits, memory, byteSize(dtype));
  if (dtype == DType::I1)
    return bits != 0;
  if (dtype == DType::Fp64)
    return std::bit_cast<double>(bits);
  if (dtype == DType::Fp32)
    return double(std::bit_cast<float>(uint32_t(bits)));
  if (isFloat(dtype))
    return visitSmallFloat(dtype, [&](auto small) { return double(small.decode(bits)); });
  if (isSignedInteger(dtype))
    return llvm::SignExtend64(bits, bitWidth(dtype));
  return bits > uint64_t(INT64_MAX) ? Number(bits) : Number(int64_t(bits));
}

uint64_t elementBits(DType dtype, Number value) {
  if (const auto *real = std::get_if<double>(&value))
    return bitsOf(dtype, *real);
  if (const auto *large = std::get_if<uint64_t>(&value))
    return bitsOf(dtype, *large);
  return bitsOf(dtype, std::visit([](auto whole) { return int64_t(whole); }, value));
}

void writeElement(DType dtype, Number value, void *memory) {
  uint64_t bits = elementBits(dtype, value);
  std::memcpy(memory, &bits, byteSize(dtype));
}

} // namespace tilescope::runtime
