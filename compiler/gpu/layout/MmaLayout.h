#pragma once

// The layouts that mma.sync asks for. One instruction multiplies a 16-row A by an 8-column B, to a
// depth of 32 bytes. In each of the three, the upper three lane bits choose a row of A and C or a
// column of B, and the lower two step along the other axis by one 32-bit register (by two elements
// in C). wgmma has the same for A and C, with the instructions of a warp side by side.

#include "compiler/gpu/layout/LinearLayout.h"

namespace tilescope::gpu {

inline constexpr int mmaRows = 16;
inline constexpr int mmaColumns = 8;
inline constexpr int mmaDepthBytes = 32;

inline constexpr int warpsPerGroup = 4;
inline constexpr int maxWarpGroupColumns = 256;

/// How the warps share the result of a dot.
struct MmaWarps {
  /// How many lie along each axis.
  llvm::SmallVector<int> counts;
  /// For wgmma, the columns of one instruction. Its warps fill the rows first, in groups of four.
  int groupColumns = 0;
};

LinearLayout mmaResultLayout(Shape shape, const MmaWarps &warps);

/// Operand 0 is A and operand 1 is B. `perRegister` of their elements fill 32 bits.
LinearLayout mmaOperandLayout(Shape shape, const MmaWarps &warps, int operand, int perRegister);

/// Nothing if the result is too small for wgmma to keep all the warps at work.
std::optional<MmaWarps> spreadWarpGroups(Shape result, int numWarps);
/// The `groupColumns` of a result in that layout.
int64_t warpGroupColumns(const LinearLayout &layout, Shape result);

/// Spreads the warps so that each reads as little of the operands as it can. `wholeRows` prefers
/// to keep rows within a warp, so that the result can be the A of another dot where it lies.
MmaWarps spreadMmaWarps(Shape result, int numWarps, bool wholeRows);

} // namespace tilescope::gpu
