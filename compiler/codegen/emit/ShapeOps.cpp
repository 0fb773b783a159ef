// Ops that move elements. Their operands' layouts are chosen so that each thread already holds what
// it needs, and only the names of registers change.

#include "compiler/codegen/emit/Emitter.h"

namespace tilescope::codegen {

void emitShapeOp(Emitter &e, mlir::Operation *op, const BitMap &source) {
  LinearLayout from = e.layoutOf(op->getOperand(0));
  LinearLayout to = e.layoutOf(op->getResult(0));
  bool joinsAcrossThreads = llvm::isa<tt::JoinOp>(op) && !(to.registerMask() & 1);
  llvm::Value *takesSecond = joinsAcrossThreads ? e.holdsBit(to, 1) : nullptr;

  for (mlir::OpResult result : op->getResults()) {
    Registers registers;
    for (int reg = 0; reg < to.registerCount(); ++reg) {
      Index index = to.indexOf(reg);
      // The second result of a split takes the odd elements.
      int sourceReg = from.registerOf(source(index) | result.getResultNumber());
      auto take = [&](unsigned operand) { return e.of(op->getOperand(operand))[sourceReg]; };
      registers.push_back(takesSecond ? e.CreateSelect(takesSecond, take(1), take(0))
                                      : take(llvm::isa<tt::JoinOp>(op) ? index & 1 : 0));
    }
    e.bind(result, std::move(registers));
  }
}

} // namespace tilescope::codegen
