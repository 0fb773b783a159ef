#pragma once

// A range for each value of a kernel, by one forward pass.
//
// Without a launch, the ranges of integers are proofs: they hold for any arguments and any grid.
// With one they say what a reader would expect: the launch's values and grid are used, an integer
// argument without a value is a size and so is not negative, and an index that might overflow is
// taken not to have. Guessed values are never relied on.

#include "compiler/diagnosis/analysis/Range.h"
#include "compiler/dialects/typed/Typed.h"
#include "compiler/launch/Launch.h"

namespace tilescope::diagnosis {

/// The argument of a kernel's parameter; null if the launch has none of that name.
const Argument *argumentOf(const Launch &launch, mlir::BlockArgument parameter);
llvm::StringRef nameOfParameter(mlir::BlockArgument parameter);

class Ranges {
public:
  explicit Ranges(typed::KernelOp kernel);
  /// `scalars` is the front end's `scalarValues`.
  Ranges(typed::KernelOp kernel, const Launch &launch,
         llvm::ArrayRef<std::optional<Number>> scalars);

  /// Of a value that is no pointer.
  Range of(mlir::Value value) const;
  /// The result as it would be if its type had no ends.
  Range unwrapped(typed::BinaryOp op) const;
  /// How often the loop's body runs.
  Range roundsOf(typed::ForOp loop) const;

private:
  void visit(mlir::Block &block);
  void visit(mlir::Operation *op);
  void visitLoop(mlir::Operation *loop, mlir::ValueRange inits, const Range &rounds);
  void visitCombination(mlir::Operation *op);
  Range resultOf(mlir::Operation *op, DType dtype);
  Range ofGrid(mlir::Operation *op, uint32_t axis) const;
  Range ofLoad(mlir::Operation *op, DType dtype);
  Range ofCast(mlir::Value input, DType dtype) const;
  Range ofChoice(typed::SelectOp select, bool condition) const;
  Range wrapped(const Range &range, DType dtype) const;
  uint64_t newVariable();

  /// Null for proofs.
  const Launch *launch = nullptr;
  llvm::DenseMap<mlir::Value, Range> ranges;
  unsigned variableCount = 0;
};

} // namespace tilescope::diagnosis
