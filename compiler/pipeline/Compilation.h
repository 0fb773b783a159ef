#pragma once

// The pipeline, for one launch of one kernel:
//
//   target -> arguments -> typed IR -> findings -> TTIR -> TTGIR -> LLVM IR -> PTX -> cubin
//
// The command line and the server both go through here.

#include "compiler/codegen/Backend.h"
#include "compiler/launch/Resolve.h"
#include "compiler/pipeline/Target.h"
#include "compiler/pipeline/review/Severities.h"

#include "llvm/ADT/STLFunctionalExtras.h"

namespace tilescope::pipeline {

/// What may be asked for, with the default first.
inline constexpr const char *knownArchs[] = {"sm_90", "sm_80"};

/// The names of the rule sets, with the default first.
std::vector<std::string> knownRules();
/// `Triton 3.6`
std::string titleOfRules(const std::string &rules);

struct CompileOptions {
  std::string arch = knownArchs[0];
  std::string rules = defaultRules;
  /// Sizes guessed arrays and a guessed grid by a dry run. No type or finding depends on them.
  bool fitsGuesses = true;
  /// Removes the upcasts that provably change no result, once types and findings are known.
  bool narrows = false;

  /// Throws an `Error` unless `arch` is sm_80 or later, and `rules` names a set of rules.
  void check() const;

  friend bool operator==(const CompileOptions &, const CompileOptions &) = default;
};

enum class Stage { Typed, Ttir, Ttgir, Llvm, Ptx, Sass };

/// `Error`: the real language would refuse it too. `Unsupported`: the gap is ours.
enum class Status { Ok, Error, Unsupported };

Status statusOf(const std::vector<Diagnostic> &findings);
const char *nameOf(Status status);
const char *nameOf(Severity severity);

/// `u16[2048]`, `i32`, or a compile-time value's `constexpr = 156`.
std::string spellType(const frontend::TypedSpan &typed);

/// Adds those of `more` that `findings` does not have yet.
void mergeFindings(std::vector<Diagnostic> &findings, const std::vector<Diagnostic> &more);

/// Runs `work`. If it throws, adds the reason to `findings` and returns false.
bool attempt(std::vector<Diagnostic> &findings, llvm::function_ref<void()> work);

/// The constructor goes as far as the findings, and reports errors among them. It alone uses the
/// target's module; later stages are made on demand, on any one thread at a time.
class Compilation {
public:
  Compilation(Target target, launch::LaunchSettings user, CompileOptions options = {});
  Compilation(Target target, launch::LaunchSettings user, const std::string &arch)
      : Compilation(std::move(target), std::move(user), CompileOptions{arch}) {}

  const Target &target() const { return subject; }
  const launch::LaunchSettings &user() const { return userSettings; }
  const CompileOptions &options() const { return choices; }
  const std::string &arch() const { return choices.arch; }
  const launch::ResolvedLaunch &resolved() const { return arguments; }
  const Launch &launch() const { return arguments.launch; }
  const frontend::TypedKernel &typed() const { return typedKernel; }
  /// As comments and the project leave them. Their fixes have not been checked.
  const std::vector<Diagnostic> &findings() const { return diagnostics; }
  /// How many upcasts `narrows` has removed.
  int narrowed() const { return removedUpcasts; }
  Status status() const { return statusOf(diagnostics); }

  /// The same kernel with the arguments that were worked out here, so that nothing is guessed anew.
  Target pinned() const;

  /// Whether a file that it rests on, besides its own source and launch file, may have changed.
  bool isStale() const;

  // These need `status()` to be `Ok`, and throw `Error`.

  mlir::Operation *kernelOp() const;
  StageText stage(Stage stage);
  Backend &backend(bool boundsChecked = false);

private:
  void resolveArguments();
  void assignTypes();
  void diagnose();
  void applyPolicy();

  Target subject;
  launch::LaunchSettings userSettings;
  CompileOptions choices;
  std::shared_ptr<mlir::MLIRContext> context;
  launch::ResolvedLaunch arguments;
  frontend::TypedKernel typedKernel;
  Severities severities;
  int removedUpcasts = 0;
  std::vector<Diagnostic> diagnostics;
  std::unique_ptr<Backend> plainBackend;
  std::unique_ptr<Backend> checkedBackend;
};

} // namespace tilescope::pipeline
