#pragma once

// Chooses the layout in which each op works.
//
// Tiles that come from no memory, such as indices, pointers and masks, are "free": they get no
// layout, since they are computed again in each layout that wants them. The others are joined by
// the ops between them. A layout spreads over those joins from a seed, the dots first and then the
// largest tiles. A load or store that it reaches takes it too, unless coalescing saves more than a
// conversion costs. Where several accesses could be the seed, each is tried and the cheapest wins.

#include "compiler/gpu/analysis/Dots.h"

namespace tilescope::gpu {

struct LayoutPlan {
  llvm::DenseSet<mlir::Value> free;
  /// For each tile that is not free.
  llvm::DenseMap<mlir::Value, LinearLayout> tiles;
  /// For each load, store and atomic on tiles.
  llvm::DenseMap<mlir::Operation *, LinearLayout> accesses;
  llvm::MapVector<mlir::Operation *, DotLayouts> dots;
};

LayoutPlan planLayouts(tt::FuncOp kernel, const Target &target);

/// Lanes and then warps take neighbouring elements.
LinearLayout defaultLayout(mlir::Type tile, int numWarps);

/// From the indices of a reduction's inputs to those of its results.
BitMap reductionMap(tt::ReduceOp reduce);

} // namespace tilescope::gpu
