#pragma once

// What the rules about upcasts share.

#include "compiler/diagnosis/Diagnosis.h"
#include "compiler/dialects/Locations.h"
#include "compiler/dialects/typed/Typed.h"

namespace tilescope::diagnosis {

/// A conversion to a wider type that the source does not spell.
struct Upcast {
  typed::CastOp cast;
  Origin origin;
  DType from;
  DType to;
  /// What is widened, in words: `pixels`, or `this value`.
  std::string operand;

  /// A finding at the cast, with the calls that led to it.
  Diagnostic finding(Severity severity, const char *rule, std::string message) const;
};

/// Leaves out the upcasts of constants, which cost nothing.
std::vector<Upcast> upcastsOf(const Subject &subject);

/// Whether `op` only spreads its input over a larger shape.
bool spreads(mlir::Operation *op);
/// The value that `value` spreads, or `value` itself.
mlir::Value beforeSpreading(mlir::Value value);

} // namespace tilescope::diagnosis
