#include "compiler/gpu/analysis/LoopSlice.h"

namespace tilescope::gpu {

using mlir::Operation;
using mlir::Value;

void LoopSlice::add(Value value) {
  llvm::SmallVector<Value> pending{value};
  while (!pending.empty()) {
    Value next = pending.pop_back_val();
    if (!next || next.getParentBlock() != loop.getBody() || next == loop.getInductionVar())
      continue;
    if (auto argument = llvm::dyn_cast<mlir::BlockArgument>(next)) {
      if (positions.insert(argument.getArgNumber() - 1).second)
        pending.push_back(loop.getTiedLoopYieldedValue(argument)->get());
    } else if (members.insert(next.getDefiningOp()).second) {
      next.getDefiningOp()->walk([&](Operation *op) { append_range(pending, op->getOperands()); });
    }
  }
}

void LoopSlice::add(Operation *op) {
  members.insert(op);
  op->walk([&](Operation *inner) {
    for (Value operand : inner->getOperands())
      add(operand);
  });
}

llvm::SmallVector<Operation *> LoopSlice::ops() const {
  return llvm::filter_to_vector(llvm::make_pointer_range(*loop.getBody()),
                                [&](Operation *op) { return contains(op); });
}

llvm::SmallVector<unsigned> LoopSlice::carried() const {
  llvm::SmallVector<unsigned> sorted(positions.begin(), positions.end());
  llvm::sort(sorted);
  return sorted;
}

} // namespace tilescope::gpu
