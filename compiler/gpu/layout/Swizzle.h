#pragma once

// Where a tile lies in shared memory on its way from one layout to another.
//
// Shared memory serves 128 bytes at a time, from 32 banks, and threads that ask one bank for
// different words wait for each other. A placement is a `BitMap` from element indices to offsets.
// Its lowest bits are a vector that at least one side moves whole. The bits above, up to 128
// bytes, choose the bank: they go to the writer's lanes, and the reader's lanes are XORed onto
// them, so that both sides spread over all the banks.

#include "compiler/gpu/Target.h"
#include "compiler/gpu/layout/LinearLayout.h"

namespace tilescope::gpu {

/// Every target has ldmatrix, but only later ones have stmatrix.
enum class Side { Load, Store, MatrixStore };

inline Side storesOf(const Target &target) {
  return target.hasMatrixStores() ? Side::MatrixStore : Side::Store;
}

/// How one side reaches a tile in shared memory.
struct SharedAccess {
  enum class Kind { Plain, Matrix, TransposedMatrix };

  Kind kind = Kind::Plain;
  /// The register bits that one instruction moves, in the order in which it delivers them.
  llvm::SmallVector<Index> vector;
  /// The element whose address each thread gives. For a matrix it is not one of its own.
  LinearLayout addresses;
};

SharedAccess planSharedAccess(const LinearLayout &layout, const BitMap &placement, int elementBytes,
                              Side side);

/// The placement that costs the two sides least, leaving out the register bits `rounds`.
BitMap choosePlacement(const LinearLayout &writer, const LinearLayout &reader, int elementBytes,
                       Side writes, Index rounds = 0);

/// Passes over shared memory that one warp needs for all its registers; conflicts add to them.
int countWavefronts(const LinearLayout &layout, const BitMap &placement, int elementBytes,
                    Side side);

/// Wavefronts and instructions together.
int sharedAccessCost(const LinearLayout &layout, const BitMap &placement, int elementBytes,
                     Side side);

} // namespace tilescope::gpu
