#pragma once

// Which thread holds which element of a tile, as a linear map over GF(2) ("Linear Layouts", arXiv
// 2505.23819).
//
// Take a tile of 16 elements and a warp of only 4 lanes. With lanes = {2, 4}, the low bit of the
// lane number sets bit 1 of the element's index, and the high bit sets bit 2. The bits that are
// left, 1 and 8, tell a thread's registers apart:
//
//   index     0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15
//   lane      0 0 1 1 2 2 3 3 0 0  1  1  2  2  3  3
//   register  0 1 0 1 0 1 0 1 2 3  2  3  2  3  2  3
//
// With lanes = {2, 0} the high bit sets nothing, so lanes 2 and 3 hold copies of what lanes 0 and 1
// hold. Registers are always numbered in the order of their indices. Two layouts are therefore
// equal exactly when each thread holds the same elements, and no op exists to reorder registers.

#include "compiler/gpu/layout/Bits.h"

namespace tilescope::gpu {

inline constexpr int laneBits = 5;
inline constexpr int warpSize = 1 << laneBits;

struct LinearLayout {
  /// The tile has 2^bits elements.
  int bits = 0;
  /// For each bit of the thread number, lanes first and then warps: one bit of the index, or zero.
  llvm::SmallVector<Index, 10> threads;

  /// Every thread holds everything, as with a scalar.
  static LinearLayout replicated(int bits, int numWarps);
  /// Gives the lanes, and then the warps, the first bits of `order` while there are any.
  static LinearLayout spreading(int bits, int numWarps, llvm::ArrayRef<Index> order);

  llvm::ArrayRef<Index> lanes() const { return llvm::ArrayRef(threads).take_front(laneBits); }
  llvm::ArrayRef<Index> warps() const { return llvm::ArrayRef(threads).drop_front(laneBits); }
  int numWarps() const { return 1 << warps().size(); }

  Index registerMask() const { return lowBits(bits) & ~unionOf(threads); }
  int registerCount() const { return 1 << std::popcount(registerMask()); }
  /// The index in a register of thread 0, and the register in which any thread has that index.
  Index indexOf(int reg) const { return scatterBits(reg, registerMask()); }
  int registerOf(Index index) const { return gatherBits(index, registerMask()); }

  /// The bits of the thread number that choose among copies.
  unsigned copyMask() const;

  /// The layout of another tile, such that each thread holds the images of its elements.
  LinearLayout mapped(const BitMap &map) const;

  friend bool operator==(const LinearLayout &, const LinearLayout &) = default;
};

} // namespace tilescope::gpu
