#pragma once

// The slower half of diagnosis, which compiles a launch more than once: the branches that its
// guesses did not take, its fixes, and the cost of its conversions.

#include "compiler/pipeline/Compilation.h"

namespace tilescope::pipeline {

/// What is kept of a compilation to repeat it on an edited text. It holds no IR.
struct Trial {
  explicit Trial(const Compilation &compilation);

  Target target;
  CompileOptions options;
  std::vector<Diagnostic> findings;
  /// The jit functions of its file that it runs, by their place in the module's list.
  std::set<size_t> functions;
};

struct Review {
  /// The launch's own findings, then those of other branches. They have no fix until `checkFixes`.
  std::vector<Diagnostic> findings;
  /// The launch itself, then one for each other branch.
  std::vector<Trial> trials;
};

/// Where a constexpr was guessed, also compiles the kernel with each value that leads to other
/// code.
Review review(const Compilation &compilation);

/// Gives each finding the first of its proposed fixes after which it is gone, and no launch has a
/// new warning or error. It is bit-identical only if that is proved for each of those launches.
/// The reviews are of one module; `others` are its launches that they leave
/// out, which a fix must not harm either.
void checkFixes(std::span<Review *const> reviews, const std::vector<Target> &others,
                Severity least);

struct FixedSource {
  std::string text;
  /// Each with its one fix, and its place in the text as it first was.
  std::vector<Diagnostic> cured;
};

/// Applies checked fixes of warnings and errors one after another, until none is left.
FixedSource applyFixes(std::span<Review *const> reviews, const std::vector<Target> &others,
                       bool mayChangeResults);

/// Adds the cost of each conversion among `findings`, which are those of `compilation`'s review. It
/// stops early once `isWanted` says no.
void measureCosts(Compilation &compilation, std::vector<Diagnostic> &findings,
                  llvm::function_ref<bool()> isWanted);

} // namespace tilescope::pipeline
