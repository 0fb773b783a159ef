#pragma once

// Gives each float of a kernel a twin in fp64. Integers, addresses and branches have none: both
// follow what the real values decide.

#include "compiler/dialects/typed/Typed.h"

namespace tilescope::runtime::shadow {

/// An op that the probe gives a meaning to.
struct Marker {
  enum class Kind {
    /// (real, shadow, local, the real op's float operands...) -> shadow. `local` is what fp64
    /// makes of the real operands, so it differs from `real` by this op's own rounding.
    Observe,
    /// (pointer, real value in fp64[, mask]) -> shadow
    Load,
    /// (pointer, shadow[, mask]). `Add` gives the sums.
    Store,
    Add,
  };

  Kind kind;
  /// For `Observe`: the op whose result it sees.
  mlir::Operation *subject = nullptr;
};

struct ShadowedKernel {
  /// `kernel` is a `typed::KernelOp`, and is left as it is.
  explicit ShadowedKernel(mlir::Operation *kernel);

  mlir::OwningOpRef<mlir::Operation *> op;
  /// In the order of the kernel's text.
  llvm::MapVector<mlir::Operation *, Marker> markers;
};

} // namespace tilescope::runtime::shadow
