#pragma once

// The layouts that mma.sync asks for. One instruction multiplies a 16-row A by an 8-column B, to a
// depth of 32 bytes. In each of the three, the upper three lane bits choose a row of A and C or a
// column of B, and the lower two step along the other axis by one 32-bit register (by two elements
// in C).

#include "compiler/gpu/layout/LinearLayout.h"

namespace tilescope::gpu {

inline constexpr int mmaRows = 16;
inline constexpr int mmaColumns = 8;
inline constexpr int mmaDepthBytes = 32;

/// `warps` says how many lie along each axis of the result.
LinearLayout mmaResultLayout(Shape shape, llvm::ArrayRef<int> warps);

/// Operand 0 is A and operand 1 is B. `perRegister` of their elements fill 32 bits.
LinearLayout mmaOperandLayout(Shape shape, llvm::ArrayRef<int> warps, int operand, int perRegister);

/// Spreads the warps so that each reads as little of the operands as it can. `wholeRows` prefers
/// to keep rows within a warp, so that the result can be the A of another dot where it lies.
llvm::SmallVector<int> spreadMmaWarps(Shape result, int numWarps, bool wholeRows);

} // namespace tilescope::gpu
