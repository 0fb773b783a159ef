#pragma once

#include "compiler/dialects/tt/Tt.h"

#include "llvm/ADT/SetVector.h"

namespace tilescope::gpu {

/// The part of a loop that some values depend on, in this pass and in all earlier ones.
class LoopSlice {
public:
  explicit LoopSlice(mlir::scf::ForOp loop) : loop(loop) {}

  /// Null, and values from outside the loop, add nothing.
  void add(mlir::Value value);
  /// Adds an op of the loop's own block.
  void add(mlir::Operation *op);

  bool contains(mlir::Operation *op) const { return members.contains(op); }
  /// In program order.
  llvm::SmallVector<mlir::Operation *> ops() const;
  /// Positions among the loop's carried values, in rising order.
  llvm::SmallVector<unsigned> carried() const;

private:
  mutable mlir::scf::ForOp loop;
  llvm::SmallPtrSet<mlir::Operation *, 16> members;
  llvm::SmallDenseSet<unsigned> positions;
};

} // namespace tilescope::gpu
