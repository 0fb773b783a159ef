#pragma once

// What the builtins that touch memory share.

#include "compiler/frontend/triton/Builtin.h"

namespace tilescope::frontend::triton {

/// The argument `pointer`, which must be a pointer or a tile of them.
Term pointerOf(const Call &call);
/// The argument `mask`, which must be boolean, if it is given.
std::optional<Term> maskOf(const Call &call);

/// These take the cache and eviction options from the call. `mask` and `other` may be null.
mlir::Value emitLoad(const Call &call, mlir::Value pointer, mlir::Value mask, mlir::Value other);
void emitStore(const Call &call, mlir::Value pointer, mlir::Value value, mlir::Value mask);

/// `tl.load` and `tl.store` where the pointer is a block pointer.
Value loadBlock(Call &call);
Value storeBlock(Call &call);

} // namespace tilescope::frontend::triton
