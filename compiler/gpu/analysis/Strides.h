#pragma once

// What is known about how a tile's values change from element to element. This decides which
// accesses may be vectors, and how threads should share them.
//
// For each bit of the element's index, the analysis keeps a step: what is added to the value when
// that bit is set, whatever the other bits are. For `p + 4 * arange(0, 8)` over bytes, the three
// steps are 4, 8 and 16. For `rows[:, None] * n + columns[None, :]`, the column bits have the steps
// 1, 2, 4..., and of the row bits' steps only a factor is known. A step of zero means that the
// value is constant along the bit. Pointers step in bytes.
//
// Two things are taken on trust: index arithmetic of 32 bits or more does not overflow, and a
// scalar that divides a non-negative index is not negative.

#include "compiler/dialects/tt/Tt.h"
#include "compiler/gpu/layout/Bits.h"

namespace tilescope::gpu {

/// An integer of which a factor, or the whole value, is known.
struct Term {
  static constexpr int maxZeros = 62;

  /// It is a multiple of 2^zeros.
  int zeros = 0;
  std::optional<int64_t> value;

  static Term exactly(int64_t value);
  static Term multiple(int zeros) { return {std::clamp(zeros, 0, maxZeros), std::nullopt}; }
  bool isZero() const { return value == 0; }

  friend bool operator==(const Term &, const Term &) = default;
};

struct Strides {
  /// The element at index 0.
  Term first;
  llvm::SmallVector<Term, 0> steps;
  bool nonNegative = false;

  const Term &step(Index bit) const { return steps[log2Of(bit)]; }
  /// The bits along which the value does not change.
  Index constantBits() const;
  /// Every element whose index has none of the bits `except` is a multiple of 2^zeros.
  int zeros(Index except = 0) const;

  friend bool operator==(const Strides &, const Strides &) = default;
};

class StrideAnalysis {
public:
  explicit StrideAnalysis(tt::FuncOp function);

  const Strides &of(mlir::Value value) const { return facts.find(value)->second; }

private:
  void visit(mlir::Block &block);
  void visit(mlir::Operation *op);
  /// Weakens what is known of `targets` to allow for `sources`. Returns whether that changed it.
  bool flow(mlir::ValueRange sources, mlir::ValueRange targets);

  llvm::DenseMap<mlir::Value, Strides> facts;
};

} // namespace tilescope::gpu
