#pragma once

// What a kernel's text says about its parameters, before any of them has a type.

#include "compiler/frontend/triton/Package.h"

#include "llvm/ADT/SmallBitVector.h"

#include <array>

namespace tilescope::frontend::guess {

/// Positions in the kernel's parameter list.
using ParameterSet = llvm::SmallBitVector;

struct ParameterUsage {
  // As a pointer.
  bool isPointer = false;
  bool isLoaded = false;
  bool isStored = false;
  bool isUpdated = false;
  bool isLock = false;
  /// What goes into its offsets.
  ParameterSet offsetParts;
  /// A range of consecutive indices is added to it as it is, so its last axis has no stride.
  bool hasUnitStride = false;
  /// The extents of those ranges.
  ParameterSet unitTiles;
  /// The dtype of what is stored, where the text shows it.
  std::optional<DType> storedType;

  // What happens to the values loaded through it.
  bool holdsIndices = false;
  bool holdsLoopBounds = false;
  bool holdsBits = false;
  bool holdsWideBits = false;
  bool holdsConditions = false;
  bool holdsDotOperands = false;
  bool needsPositive = false;

  // As a scalar.
  /// It goes into an offset, a loop's bounds or a comparison with an index.
  bool isIndex = false;
  /// It is combined with floats or with loaded values.
  bool meetsData = false;
  bool isCondition = false;
  /// The kernel returns at once if it is true.
  bool skipsWork = false;
  bool isShift = false;
  bool isUnrolled = false;
  /// It is the extent of a tile.
  bool isTile = false;
  /// For a tile's extent: the sizes that its indices are kept below, and those of them that one
  /// tile has to cover, since nothing is added to its indices.
  ParameterSet bounds;
  ParameterSet covered;
  /// For a stride: the extents of the tiles whose indices it multiplies.
  ParameterSet scaledTiles;
  /// A Python expression that suits its place, such as the string that it is compared with.
  std::string suggestion;
  /// The first integer that it is tested to equal.
  std::optional<int64_t> testedValue;
};

struct KernelUsage {
  std::vector<ParameterUsage> parameters;
  std::array<bool, 3> usesAxis{};
  /// The most axes that a subscript such as `[:, None]` gives a tile.
  size_t tileRank = 1;
  /// The longest range whose extent is a literal.
  int64_t literalExtent = 0;
  bool hasDot = false;
  /// The dtype that an operand of a dot is cast to, which the other must then have.
  std::optional<DType> dotType;
};

/// Follows the parameters through both sides of every branch, and into helper functions.
KernelUsage analyzeUsage(const triton::JitFunction &kernel);

} // namespace tilescope::frontend::guess
