#pragma once

// What an MLIR location carries here: a source span, the calls that led to it, the variable that
// the value was assigned to, and the mark of an implicit conversion.

#include "compiler/support/StageText.h"

#include "mlir/IR/Location.h"

namespace tilescope {

struct Origin {
  /// The expression itself, then the calls that led to it, innermost first.
  std::vector<Span> sources;
  std::string name;
  Mark mark = Mark::None;

  Span span() const { return sources.empty() ? Span() : sources.front(); }
};

mlir::Location locationOf(mlir::MLIRContext *context, const Span &span);
/// `inner` lies in a helper function that was called at `call`.
mlir::Location calledFrom(mlir::Location inner, mlir::Location call);
/// Printers name the value after the variable.
mlir::Location named(mlir::Location location, llvm::StringRef name);
mlir::Location marked(mlir::Location location, Mark mark);

Origin originOf(mlir::Location location);

} // namespace tilescope
