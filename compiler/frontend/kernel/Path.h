#pragma once

// Turns early returns into nested `if`s. After
//
//   if c: return a
//   rest
//
// `rest` is emitted into the else branch, and the `typed.if` is made only when the function ends,
// since only then are its results known. Where both branches can go on, the `if` also yields a flag
// that says whether it returned, and a second `if` tests that.

#include "compiler/frontend/kernel/Builder.h"

namespace tilescope::frontend {

/// The code of one function, or of one branch in it.
class Path {
public:
  /// Starts at the end of `entry`, where the builder is put.
  Path(Builder &builder, mlir::Block *entry);

  /// Returns `values`. The builder moves to a block that is thrown away, so that code after the
  /// return can still be typed.
  void finish(const Tiles &values);
  /// Notes where the builder is, before it moves to another path.
  void suspend() { end = builder.block(); }
  bool hasReturned() const { return result.has_value(); }
  /// Of a function's path, once it has returned. Puts the builder after the function's code.
  Tiles leave();

  /// Adds an `if` at `suspend`'s place, whose branches are the two suspended paths and give these
  /// values when they go on. Gives the values that the code after it sees.
  Tiles branch(mlir::Value condition, Path &ifTrue, const Tiles &trueValues, Path &ifFalse,
               const Tiles &falseValues);

private:
  /// An `if` that is not made yet: one branch returns, and the path goes on in the other.
  struct Exit {
    mlir::Location location;
    mlir::Value condition;
    bool returnsIfTrue;
    mlir::Block *parent;
    mlir::Block *returning;
    mlir::Block *rest;
    Tiles returned;
  };

  /// Makes every `if`. The innermost rest gives `values`, and each exit what `atExit` makes of its
  /// returned values.
  Tiles close(Tiles values, llvm::function_ref<Tiles(const Tiles &)> atExit);
  Tiles closeWithFlag(const Tiles &values, const Tiles &sampleReturned);

  Builder &builder;
  mlir::Block *entry;
  mlir::Block *end;
  std::vector<Exit> exits;
  std::optional<Tiles> result;
};

} // namespace tilescope::frontend
