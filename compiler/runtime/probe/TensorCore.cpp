// A tensor core adds a block of exact products to its accumulator in one step. It lines all the
// terms up with the largest, cuts each to a fixed number of bits, and cuts the sum too. Nothing is
// rounded to nearest, so errors lean toward zero and grow with the length of the sum. For fp8,
// Hopper's `wgmma` keeps only 13 bits after the point.

#include "compiler/runtime/probe/TensorCore.h"

#include "compiler/dialects/Shapes.h"
#include "compiler/runtime/arrays/SmallFloats.h"

namespace tilescope::runtime::shadow {
namespace {

struct Adder {
  /// Products in one step.
  size_t block = 0;
  /// Bits after the point, of each term and of an fp32 sum.
  int termBits = 0;
  int sumBits = 23;
  /// After this many products the sum joins the accumulator by an ordinary addition; 0 for never.
  size_t flushAfter = 0;
  bool isHalf = false;
};

struct Factors {
  std::vector<float> values;
  /// Subnormals count as the format's lowest exponent, and zeros as far below it.
  std::vector<int> exponents;
};

constexpr int noExponent = -1000;

int exponentOf(float value, int lowest) {
  return value == 0 ? noExponent
                    : std::max(int(std::bit_cast<uint32_t>(value) >> 23 & 0xff) - 127, lowest);
}

int lowestExponent(DType dtype) {
  return dtype == DType::Fp8E4 ? -6 : dtype == DType::Fp8E5 || dtype == DType::Fp16 ? -14 : -126;
}

/// `count` lines of `depth` factors each, from a matrix with these strides.
Factors lineUp(const float *matrix, DType dtype, size_t count, size_t depth, size_t lineStride,
               size_t depthStride) {
  uint32_t kept = dtype == DType::Fp32 ? 0xffffe000 : 0xffffffff;
  Factors factors;
  for (size_t line = 0; line < count; ++line)
    for (size_t k = 0; k < depth; ++k) {
      auto bits = std::bit_cast<uint32_t>(matrix[line * lineStride + k * depthStride]);
      factors.values.push_back(std::bit_cast<float>(bits & kept));
      factors.exponents.push_back(exponentOf(factors.values.back(), lowestExponent(dtype)));
    }
  return factors;
}

float addBlock(const Adder &adder, const Factors &a, size_t fromA, const Factors &b, size_t fromB,
               size_t count, float accumulator) {
  int top = std::max(exponentOf(accumulator, adder.isHalf ? -14 : -126), -300);
  for (size_t k = 0; k < count; ++k)
    top = std::max(top, a.exponents[fromA + k] + b.exponents[fromB + k]);
  double scale = std::ldexp(1.0, adder.termBits - top), sum = std::trunc(accumulator * scale);
  vectorized([&] {
    for (size_t k = 0; k < count; ++k)
      sum += std::trunc(double(a.values[fromA + k]) * b.values[fromB + k] * scale);
  });
  sum /= scale;
  if (adder.isHalf)
    return Fp16::decode(Fp16::encode(narrowToOdd(sum)));
  if (!std::isfinite(float(sum)))
    return float(sum);
  return std::bit_cast<float>(std::bit_cast<uint32_t>(narrowTowardZero(sum)) &
                              ~0U << (23 - adder.sumBits));
}

float addLine(const Adder &adder, const Factors &a, size_t row, const Factors &b, size_t column,
              size_t depth, float accumulator) {
  float sum = adder.flushAfter ? 0 : accumulator;
  for (size_t k = 0; k < depth; k += adder.block) {
    sum = addBlock(adder, a, row * depth + k, b, column * depth + k,
                   std::min(adder.block, depth - k), sum);
    if (adder.flushAfter && (k + adder.block >= depth || (k + adder.block) % adder.flushAfter == 0))
      accumulator += std::exchange(sum, 0);
  }
  return adder.flushAfter ? accumulator : sum;
}

Adder adderOf(typed::DotOp op, const GpuModel &gpu) {
  DType dtype = cpu::laneType(op.getA());
  llvm::ArrayRef<int64_t> shape = shapeOf(op.getType());
  bool isHopper = gpu.capability >= 90, isHalf = cpu::laneType(op) == DType::Fp16;
  size_t bound = op.getMaxImpreciseAcc(), depth = op.getA().getType().getShape().back();
  // Triton's conditions for `wgmma`. Without it, fp8 is multiplied as fp16.
  if (isFp8(dtype) && gpu.capability == 90 && shape.size() == 2 && shape[0] % 64 == 0 &&
      shape[1] % 8 == 0 && gpu.numWarps % 4 == 0 && (bound >= 32 || isHalf))
    return {32, 13, 13, !isHalf && bound <= depth ? llvm::alignTo(bound, 32) : 0, isHalf};
  size_t block = (isHopper ? 256 : 128) / std::max(bitWidth(dtype), 16);
  return {.block = block, .termBits = isHopper ? 25 : 24, .isHalf = isHalf};
}

} // namespace

std::optional<cpu::Register> emitTensorCoreDot(cpu::Emitter &out, typed::DotOp op,
                                               llvm::ArrayRef<cpu::Register> operands,
                                               const GpuModel &gpu) {
  DType left = cpu::laneType(op.getA()), right = cpu::laneType(op.getB());
  if (!isSmallFloat(left) &&
      (left != DType::Fp32 || op.getPrecision() != typed::DotPrecision::Tf32))
    return std::nullopt;
  llvm::ArrayRef<int64_t> shape = shapeOf(op.getType());
  size_t rows = shape.end()[-2], columns = shape.back();
  size_t depth = op.getA().getType().getShape().back();
  cpu::Register result = out.allocate(operands[2].count, 4);
  out.add([=, adder = adderOf(op, gpu), batches = result.count / rows / columns, to = result.offset,
           fromA = operands[0].offset, fromB = operands[1].offset,
           fromC = operands[2].offset](cpu::Frame &frame) {
    for (size_t batch = 0, i = 0; batch < batches; ++batch) {
      Factors a =
          lineUp(frame.at<float>(fromA) + batch * rows * depth, left, rows, depth, depth, 1);
      Factors b = lineUp(frame.at<float>(fromB) + batch * depth * columns, right, columns, depth, 1,
                         columns);
      for (size_t row = 0; row < rows; ++row)
        for (size_t column = 0; column < columns; ++column, ++i)
          frame.at<float>(to)[i] =
              addLine(adder, a, row, b, column, depth, frame.at<float>(fromC)[i]);
    }
  });
  return result;
}

} // namespace tilescope::runtime::shadow
