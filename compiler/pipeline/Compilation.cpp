#include "compiler/pipeline/Compilation.h"

#include "compiler/diagnosis/Diagnosis.h"
#include "compiler/dialects/Context.h"
#include "compiler/dialects/typed/Printer.h"
#include "compiler/launch/Expression.h"
#include "compiler/runtime/FitGuesses.h"
#include "compiler/runtime/arrays/ArrayFile.h"
#include "compiler/support/Format.h"

namespace tilescope::pipeline {

Compilation::Compilation(Target target, launch::LaunchSettings user, std::string arch)
    : subject(std::move(target)), userSettings(std::move(user)), architecture(std::move(arch)),
      context(makeContext()) {
  attempt(diagnostics, [&] {
    resolveArguments();
    if (status() != Status::Ok)
      return;
    assignTypes();
    diagnose();
  });
}

void Compilation::resolveArguments() {
  launch::LaunchSources sources{userSettings, subject.saved, subject.site};
  sources.complete = [&](Launch &launch) { subject.module->complete(*subject.kernel, launch); };
  for (const frontend::ParameterInfo &parameter : subject.kernel->parameters)
    sources.parameters.push_back(parameter.name);
  sources.describeFile = [](const std::string &path, const std::string &key) {
    runtime::ArrayHeader header = runtime::readArrayHeader(path, key);
    return ArrayArgument{header.dtype, header.shape};
  };
  arguments = launch::resolve(sources);
  diagnostics = arguments.problems;
}

void Compilation::assignTypes() {
  typedKernel = subject.module->type(*context, *subject.kernel, launch(), {architecture});
  llvm::append_range(diagnostics, typedKernel.diagnostics);
  if (!typedKernel.module)
    return;
  runtime::fitGuesses(kernelOp(), arguments.launch, typedKernel.scalarValues);
  launch::respellGuesses(arguments);
}

void Compilation::diagnose() {
  // A kernel that does not parse has no use for guesses.
  if (std::ranges::find(diagnostics, rules::syntax, &Diagnostic::rule) != diagnostics.end())
    return;
  llvm::append_range(diagnostics,
                     diagnosis::diagnose({subject.module->file(), *subject.kernel, launch(),
                                          typedKernel.module ? kernelOp() : nullptr}));
}

mlir::Operation *Compilation::kernelOp() const {
  if (!typedKernel.module)
    throw Error(rules::internal, subject.kernel->nameSpan, "the kernel has no typed IR");
  return &typedKernel.module.get().getBody()->front();
}

Backend &Compilation::backend(bool boundsChecked) {
  std::unique_ptr<Backend> &backend = boundsChecked ? checkedBackend : plainBackend;
  if (!backend)
    backend =
        std::make_unique<Backend>(kernelOp(), BackendOptions{architecture, launch().numWarps,
                                                             launch().numStages, boundsChecked});
  return *backend;
}

StageText Compilation::stage(Stage stage) {
  switch (stage) {
  case Stage::Typed: return typed::printTyped(kernelOp());
  case Stage::Ttir: return backend().ttir();
  case Stage::Ttgir: return backend().ttgir();
  case Stage::Llvm: return backend().llvmIr();
  case Stage::Ptx: return backend().ptx();
  case Stage::Sass: break;
  }
  return backend().sass();
}

void checkChoices(const std::string &arch, const std::string &rules) {
  llvm::StringRef digits = arch;
  unsigned capability = 0;
  digits.consume_back("a");
  if (!digits.consume_front("sm_") || digits.getAsInteger(10, capability) || capability < 80)
    launch::reject(format("cannot compile for {0}: the architectures are sm_80, sm_90 and later "
                          "ones",
                          arch));
  if (rules != defaultRules)
    launch::reject(
        format("there are no rules named {0}; the only ones are {1}", rules, defaultRules));
}

Status statusOf(const std::vector<Diagnostic> &findings) {
  Status status = Status::Ok;
  for (const Diagnostic &finding : findings) {
    if (finding.severity != Severity::Error)
      continue;
    if (finding.rule != rules::unsupported && finding.rule != rules::internal)
      return Status::Error;
    status = Status::Unsupported;
  }
  return status;
}

const char *nameOf(Status status) {
  return status == Status::Ok ? "ok" : status == Status::Error ? "error" : "unsupported";
}

const char *nameOf(Severity severity) {
  return severity == Severity::Error ? "error" : severity == Severity::Warning ? "warning" : "note";
}

bool attempt(std::vector<Diagnostic> &findings, llvm::function_ref<void()> work) {
  try {
    work();
    return true;
  } catch (const Error &error) {
    findings.push_back(error.diagnostic);
  } catch (const std::bad_alloc &) {
    findings.push_back({Severity::Error, rules::resources, {}, "there is not enough memory"});
  } catch (const std::exception &error) {
    findings.push_back({Severity::Error, rules::internal, {}, error.what()});
  }
  return false;
}

} // namespace tilescope::pipeline
