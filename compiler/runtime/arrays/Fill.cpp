#include "compiler/runtime/arrays/Fill.h"

#include "compiler/runtime/arrays/ArrayFile.h"
#include "compiler/runtime/arrays/Elements.h"
#include "compiler/runtime/arrays/Parallel.h"
#include "compiler/runtime/arrays/SmallFloats.h"
#include "compiler/runtime/arrays/Vectorize.h"
#include "compiler/support/Diagnostic.h"
#include "compiler/support/Format.h"

#include "llvm/Support/xxhash.h"

#include <numbers>

namespace tilescope::runtime {
namespace {

/// Element `index` of a SplitMix64 stream.
uint64_t randomBits(uint64_t seed, uint64_t index) {
  uint64_t bits = seed + index * 0x9e3779b97f4a7c15;
  bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9;
  bits = (bits ^ bits >> 27) * 0x94d049bb133111eb;
  return bits ^ bits >> 31;
}

// The C library's log and sin differ between machines in the last place, so these are series.

float logarithm(float x) {
  // x = m * 2^e with m near 1, and log m = 2 atanh((m - 1) / (m + 1)).
  constexpr auto rootHalf = std::bit_cast<int32_t>(std::numbers::sqrt2_v<float> / 2);
  int32_t exponent = (std::bit_cast<int32_t>(x) - rootHalf) >> 23;
  auto m = std::bit_cast<float>(std::bit_cast<int32_t>(x) - exponent * (1 << 23));
  float t = (m - 1) / (m + 1), u = t * t;
  return float(exponent) * std::numbers::ln2_v<float> +
         2 * t * (1 + u * (1.F / 3 + u * (1.F / 5 + u * (1.F / 7))));
}

/// For |x| <= pi / 2.
float sine(float x) {
  float u = x * x;
  return x * (1 - u * (1.F / 6 - u * (1.F / 120 - u * (1.F / 5040 - u * (1.F / 362880)))));
}

float uniform(uint64_t bits) { return float(int32_t(bits & 0xffffff)) * 0x1p-24F; }

/// By the Box-Muller transform.
float normal(uint64_t bits) {
  float radius = (float(int32_t(bits >> 33)) + 0.5F) * 0x1p-31F;
  float angle = (uniform(bits) + (0x1p-25F - 0.5F)) * std::numbers::pi_v<float>;
  return __builtin_elementwise_sqrt(-2 * logarithm(radius)) * sine(angle);
}

/// Makes the bits of consecutive elements.
class Generator {
public:
  Generator(DType dtype, const Fill &fill, std::string_view name)
      : dtype(dtype), fill(fill), seed(llvm::xxh3_64bits(llvm::StringRef(name))) {}

  static constexpr int64_t batch = 1024;

  void operator()(int64_t first, std::span<uint64_t> bits) const {
    bool isReal = fill.kind == Fill::Kind::Randn || fill.kind == Fill::Kind::Rand;
    if (isReal)
      return vectorized([&] { reals(first, bits); });
    if (fill.kind == Fill::Kind::RandInt && isInteger(dtype) && dtype != DType::I1) {
      for (uint64_t &element : bits)
        element = randomInteger(first++);
      return;
    }
    for (uint64_t &element : bits)
      element = elementBits(dtype, plainValue(first++));
  }

private:
  int64_t randomInteger(int64_t index) const {
    uint64_t span = uint64_t(fill.high) - uint64_t(fill.low);
    return int64_t(fill.low + uint64_t(__uint128_t(randomBits(seed, index)) * span >> 64));
  }

  Number plainValue(int64_t index) const {
    if (fill.kind == Fill::Kind::RandInt)
      return randomInteger(index);
    if (fill.kind == Fill::Kind::Values && !fill.values.empty())
      return fill.values[size_t(index) % fill.values.size()];
    if (fill.kind != Fill::Kind::Arange)
      return int64_t(0);
    if (isInteger(dtype) && fill.scale == std::trunc(fill.scale) && std::abs(fill.scale) < 0x1p63)
      return int64_t(fill.low + uint64_t(index) * uint64_t(int64_t(fill.scale)));
    return double(fill.low) + double(index) * fill.scale;
  }

  [[gnu::always_inline]] void reals(int64_t first, std::span<uint64_t> bits) const {
    std::array<float, batch> values;
    size_t count = bits.size();
    bool isUniform = fill.kind == Fill::Kind::Rand;
    if (isUniform)
      for (size_t i = 0; i < count; ++i)
        values[i] = uniform(randomBits(seed, first + i));
    else
      for (size_t i = 0; i < count; ++i)
        values[i] = normal(randomBits(seed, first + i));

    auto encode = [&](auto encoder) __attribute__((always_inline)) {
      for (size_t i = 0; i < count; ++i)
        bits[i] = encoder(values[i]);
    };
    auto scale = float(fill.scale);
    if (dtype == DType::Fp32)
      encode([=](float x) { return std::bit_cast<uint32_t>(x * scale); });
    else if (dtype == DType::I1)
      encode([=](float x) { return x >= (isUniform ? 0.5F : 0.F); });
    else if (!isSmallFloat(dtype))
      encode([&](float x) { return elementBits(dtype, x * fill.scale); });
    else
      visitSmallFloat(dtype, [&](auto small) __attribute__((always_inline)) {
        // Rounding to nearest would take some uniform values to 1.
        if (isUniform)
          encode([=](float x) { return small.encodeTowardZero(x * scale); });
        else
          encode([=](float x) { return small.encode(x * scale); });
      });
  }

  DType dtype;
  const Fill &fill;
  uint64_t seed;
};

template <typename Element>
void place(const Array &array, int64_t first, std::span<const uint64_t> bits) {
  auto *elements = reinterpret_cast<Element *>(array.data());
  if (array.isDense())
    std::ranges::copy(bits, elements + first);
  else
    for (uint64_t element : bits)
      elements[array.positionOf(first++)] = Element(element);
}

/// Two indices may then name one element, and threads would race to decide its value.
bool mayOverlapItself(const Array &array) {
  std::vector<std::pair<int64_t, int64_t>> axes;
  for (auto [stride, side] : llvm::zip(array.strides, array.shape))
    if (side > 1)
      axes.emplace_back(stride, side);
  llvm::sort(axes);
  int64_t reach = 0;
  return llvm::any_of(axes, [&](auto axis) {
    return axis.first <= std::exchange(reach, reach + axis.first * (axis.second - 1));
  });
}

void fillFromFile(const Array &array, const Fill &fill) {
  Array stored = readArray(fill.path, fill.key);
  if (stored.dtype != array.dtype || stored.size() != array.size())
    throw Error(
        rules::badInput, {},
        format("{0} holds {1}, where {2} is needed", fill.path, spell(stored), spell(array)));
  array.assign(stored);
}

} // namespace

void fillArray(const Array &array, const Fill &fill, std::string_view name) {
  if (fill.kind == Fill::Kind::File)
    return fillFromFile(array, fill);
  if (fill.kind == Fill::Kind::RandInt && fill.low >= fill.high)
    throw Error(rules::badInput, {},
                format("there is no integer from {0} up to {1} to fill with", fill.low, fill.high));
  if (int64_t given = std::ssize(fill.values);
      fill.kind == Fill::Kind::Values && given != 1 && given != array.size())
    throw Error(rules::badInput, {},
                format("{0} values are given for the {1} elements of {2}", given, array.size(),
                       spell(array)));

  Generator generate(array.dtype, fill, name);
  constexpr std::array placers{place<uint8_t>, place<uint16_t>, place<uint32_t>, place<uint64_t>};
  auto placer = placers[llvm::Log2_32(byteSize(array.dtype))];
  auto fillRange = [&](int64_t begin, int64_t end) {
    std::array<uint64_t, Generator::batch> buffer{};
    for (; begin < end; begin += Generator::batch) {
      auto bits = std::span(buffer).first(std::min(end - begin, Generator::batch));
      generate(begin, bits);
      placer(array, begin, bits);
    }
  };
  if (mayOverlapItself(array))
    fillRange(0, array.size());
  else
    forEachChunk(array.size(), fillRange);
}

uint64_t filledBits(DType dtype, const Fill &fill, std::string_view name, int64_t index) {
  uint64_t bits = 0;
  Generator(dtype, fill, name)(index, {&bits, 1});
  return bits & llvm::maxUIntN(8 * byteSize(dtype));
}

} // namespace tilescope::runtime
