#pragma once

// What two sets of rules make of one launch.

#include "compiler/pipeline/Compilation.h"

namespace tilescope::pipeline {

struct RuleDifference {
  enum class Kind { Type, Value, Acceptance };

  Span span;
  Kind kind = Kind::Type;
  /// The variable; empty for an expression or a refusal.
  std::string name;
  /// What it is under each set, in words: `fp32[64]`, `refused: ...`.
  std::string a;
  std::string b;
};

const char *nameOf(RuleDifference::Kind kind);

/// The launch of `compilation`, with the same arguments, under other rules. `module` is a parse of
/// its file under those.
Compilation underRules(const Compilation &compilation, const std::string &rules,
                       const Module &module);

/// In source order. A line has an entry for each variable that differs, or else for the first
/// expression that does.
std::vector<RuleDifference> compareRules(const Compilation &a, const Compilation &b);

} // namespace tilescope::pipeline
