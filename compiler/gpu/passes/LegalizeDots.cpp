// After this pass a dot accumulates in fp32, fp64 or i32. Either tensor cores can take its operands
// as they are, or the operands have the accumulator's type.

#include "compiler/dialects/Shapes.h"
#include "compiler/gpu/Passes.h"
#include "compiler/gpu/analysis/Dots.h"

namespace tilescope::gpu {
namespace {

namespace arith = mlir::arith;

void widen(mlir::OpOperand &operand, mlir::Type element) {
  mlir::Value value = operand.get();
  mlir::Type type = withElement(value.getType(), element);
  if (type == value.getType())
    return;
  mlir::ImplicitLocOpBuilder builder(operand.getOwner()->getLoc(), operand.getOwner());
  if (element.isInteger())
    operand.set(arith::ExtSIOp::create(builder, type, value));
  else if (tt::hasFp8Elements(value.getType()))
    operand.set(tt::FpToFpOp::create(builder, type, value, nullptr));
  else
    operand.set(arith::ExtFOp::create(builder, type, value));
}

void legalize(tt::DotOp dot, const Target &target) {
  mlir::ImplicitLocOpBuilder builder(dot.getLoc(), dot);
  mlir::Type result = dot.getType();
  if (tt::elementBytes(result) == 2) {
    widen(dot.getCMutable(), builder.getF32Type());
    dot.getResult().setType(dot.getC().getType());
    builder.setInsertionPointAfter(dot);
    auto narrowed = arith::TruncFOp::create(builder, result, dot);
    dot.getResult().replaceAllUsesExcept(narrowed, narrowed);
  }
  auto widenOperands = [&](mlir::Type element) {
    widen(dot.getAMutable(), element);
    widen(dot.getBMutable(), element);
  };
  if (tt::hasFp8Elements(dot.getA().getType()) && !target.hasFp8())
    widenOperands(builder.getF16Type());
  if (!usesTensorCores(dot)) {
    dot.setInputPrecision(tt::Precision::Ieee);
    widenOperands(mlir::getElementTypeOrSelf(dot.getType()));
  }
}

} // namespace

void legalizeDots(tt::FuncOp kernel, const Target &target) {
  kernel.walk([&](tt::DotOp dot) { legalize(dot, target); });
}

} // namespace tilescope::gpu
