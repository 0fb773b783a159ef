#pragma once

#include "mlir/IR/Operation.h"

namespace tilescope::gpu {

/// The shared memory that belongs to `op`: an allocated tile, the source of a gather, the bins of
/// a histogram, or the room for an exchange.
int sharedBytesOf(mlir::Operation *op, int numWarps);

/// Where that memory starts, once it has been allocated.
int sharedOffsetOf(mlir::Operation *op);

} // namespace tilescope::gpu
