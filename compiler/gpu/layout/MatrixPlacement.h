#pragma once

// The placements in shared memory that wgmma can read. ldmatrix reads them without conflicts too.
//
// The matrix is cut into strips of at most 128 bytes along its contiguous axis, and the strips lie
// one after another. Within a strip, the number of each 16-byte chunk of a row is XORed with the
// number of the 128 bytes that it lies in, so that eight rows put one chunk in eight sets of banks.

#include "compiler/dialects/ttg/Ttg.h"
#include "compiler/gpu/layout/Bits.h"

namespace tilescope::gpu {

/// The swizzle repeats every so many bytes, counted from the start of shared memory.
inline constexpr int swizzleAtomBytes = 1024;

/// The contiguous axis is the last, or the one before it if `transposed`.
ttg::MemDescType matrixType(mlir::Type tile, bool transposed);

BitMap matrixPlacement(Shape shape, ttg::NvmmaSharedAttr encoding, bool swizzled = true);

/// Whether wgmma can take `matrix` as A (0) or B (1). Only 16-bit floats may lie across the depth.
bool suitsWarpGroups(ttg::MemDescType matrix, int operand);

} // namespace tilescope::gpu
