// Matrix products. Each result adds its products in order of depth, one fused rounding for each.

#include "compiler/dialects/Shapes.h"
#include "compiler/runtime/cpu/Conversions.h"
#include "compiler/runtime/cpu/Translator.h"

namespace tilescope::runtime::cpu {
namespace {

struct Product {
  size_t batches, rows, columns, depth;
  /// The part of the depth to add.
  size_t begin, end;
};

Product productOf(typed::DotOp op) {
  llvm::ArrayRef<int64_t> shape = shapeOf(op.getType());
  size_t depth = op.getA().getType().getShape().back();
  return {size_t(llvm::product_of(shape.drop_back(2))),
          size_t(shape.end()[-2]),
          size_t(shape.back()),
          depth,
          0,
          depth};
}

/// A block of the result that is small enough to stay in the processor's registers.
template <typename T, size_t Rows, size_t Columns>
[[gnu::always_inline]] inline void multiplyBlock(const Product &product, T *result, const T *a,
                                                 const T *b, const T *accumulator) {
  using Row = T __attribute__((ext_vector_type(Columns)));
  Row sums[Rows], factors;
#pragma unroll
  for (size_t row = 0; row < Rows; ++row)
    std::memcpy(&sums[row], accumulator + row * product.columns, sizeof(Row));
  for (size_t k = product.begin; k < product.end; ++k) {
    std::memcpy(&factors, b + k * product.columns, sizeof(Row));
#pragma unroll
    for (size_t row = 0; row < Rows; ++row) {
      Row factor = a[row * product.depth + k];
      if constexpr (std::is_integral_v<T>)
        sums[row] += factor * factors;
      else
        sums[row] = __builtin_elementwise_fma(factor, factors, sums[row]);
    }
  }
#pragma unroll
  for (size_t row = 0; row < Rows; ++row)
    std::memcpy(result + row * product.columns, &sums[row], sizeof(Row));
}

template <typename T, size_t Rows, size_t Columns>
void multiply(const Product &product, void *result, const LoopInputs &inputs) {
  const auto *a = static_cast<const T *>(inputs[0]), *b = static_cast<const T *>(inputs[1]);
  const auto *accumulator = static_cast<const T *>(inputs[2]);
  vectorized([&] {
    auto [batches, rows, columns, depth, begin, end] = product;
    for (size_t batch = 0; batch < batches; ++batch)
      for (size_t column = 0; column < columns; column += Columns)
        for (size_t row = batch * rows; row < (batch + 1) * rows; row += Rows)
          multiplyBlock<T, Rows, Columns>(
              product, static_cast<T *>(result) + row * columns + column, a + row * depth,
              b + batch * depth * columns + column, accumulator + row * columns + column);
  });
}

auto multiplierFor(DType dtype, const Product &product) {
  auto choose = [&]<typename T>(T) {
    constexpr size_t rows = 4, columns = 64 / sizeof(T);
    bool divides = product.rows % rows == 0 && product.columns % columns == 0;
    return divides ? &multiply<T, rows, columns> : &multiply<T, 1, 1>;
  };
  return isFloat(dtype) ? visitFloatLane(dtype, choose) : visitLaneBits(dtype, choose);
}

} // namespace

Register emitDot(Emitter &out, typed::DotOp op, llvm::ArrayRef<Register> operands) {
  DType dtype = laneType(op);
  auto factor = [&](mlir::Value value, const Register &lanes) {
    DType from = laneType(value);
    // Tensor cores read the top 19 bits of an fp32, and ignore the rest.
    if (from == DType::Fp32 && op.getPrecision() == typed::DotPrecision::Tf32)
      return out.map(loopOf<uint32_t>([](uint32_t bits) { return bits & 0xffffe000; }), 4, lanes);
    bool sameLanes = isFloat(from) == isFloat(dtype) && laneBytes(from) == laneBytes(dtype);
    return sameLanes ? lanes : convert(out, lanes, from, dtype);
  };
  Register a = factor(op.getA(), operands[0]), b = factor(op.getB(), operands[1]);
  Register sum = operands[2];
  Product product = productOf(op);
  // An fp16 accumulator is rounded after each tensor-core instruction, which is 256 bits deep.
  size_t chunk = dtype == DType::Fp16 ? 256 / bitWidth(laneType(op.getA())) : product.depth;
  for (; product.begin < product.depth; product.begin += chunk) {
    product.end = std::min(product.begin + chunk, product.depth);
    Register next = out.allocate(sum.count, sum.laneBytes);
    out.add([product, multiplier = multiplierFor(dtype, product), to = next.offset, a = a.offset,
             b = b.offset, sum = sum.offset](Frame &frame) {
      multiplier(product, frame.at(to), {frame.at(a), frame.at(b), frame.at(sum)});
    });
    sum = narrow(out, next, dtype);
  }
  return sum;
}

void emitDotCount(Emitter &out, typed::DotOp op) {
  double flops = 2.0 * double(elementCount(op.getType())) * double(productOf(op).depth);
  out.add([flops](Frame &frame) { frame.flops += flops; });
}

} // namespace tilescope::runtime::cpu
