#pragma once

// Findings: what is worth saying about a kernel besides its errors. Each rule has a file here.

#include "compiler/frontend/Frontend.h"
#include "compiler/support/StageText.h"

namespace tilescope::rules {
inline constexpr const char *avoidableUpcast = "avoidable-upcast";
inline constexpr const char *implicitUpcast = "implicit-upcast";
inline constexpr const char *guessedArguments = "guessed-arguments";
} // namespace tilescope::rules

namespace tilescope::diagnosis {

/// One kernel under one launch.
struct Subject {
  const SourceFile &source;
  const frontend::KernelInfo &kernel;
  const Launch &launch;
  /// Its typed IR; null if it has errors.
  mlir::Operation *typed;
};

/// Applies every rule. The findings are in source order.
std::vector<Diagnostic> diagnose(const Subject &subject);

/// Of all the rules that `diagnose` applies.
std::vector<std::string> ruleNames();

/// How editors highlight the place of a finding.
Mark markOf(const Diagnostic &finding);

} // namespace tilescope::diagnosis
