#pragma once

#include "compiler/dialects/tt/Tt.h"

namespace tilescope::gpu {

/// An operand of a loop, a branch or a terminator, and the value that it turns into.
struct Handover {
  mlir::OpOperand *operand;
  mlir::Value target;
};

llvm::SmallVector<Handover> handoversOf(mlir::Operation *op);

/// Calls `visit` on `value` and on all that it is computed from, for as long as it returns true.
void walkSources(mlir::Value value, llvm::function_ref<bool(mlir::Value)> visit);

/// The positions of the kernel's parameters from which `pointer` may come. A pointer that was made
/// from an integer may come from any that is a pointer.
llvm::SmallVector<int> parametersBehind(mlir::Value pointer);

} // namespace tilescope::gpu
