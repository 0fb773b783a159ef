#pragma once

// The stride analysis's knowledge of single ops.

#include "compiler/gpu/analysis/Strides.h"

namespace tilescope::gpu {

Strides unknownStrides(mlir::Type type);

/// What holds of a value that is either `a` or `b`.
Strides either(const Strides &a, const Strides &b);

/// For the results of `op`, which has no regions, with the user's hints applied.
Strides stridesOfResult(mlir::Operation *op, llvm::ArrayRef<const Strides *> operands);

} // namespace tilescope::gpu
