// tilec check: the errors, findings and types of every launch.

#include "app/cli/Invocation.h"
#include "app/cli/JsonReport.h"
#include "app/cli/RuleComparison.h"
#include "compiler/support/Format.h"

namespace tilescope::cli {
namespace {

using namespace pipeline;
namespace json = llvm::json;

json::Array typesToJson(const std::vector<frontend::TypedSpan> &types, const Target &target,
                        const Reporter &reporter) {
  json::Array list;
  for (const frontend::TypedSpan &type : types) {
    json::Object entry{{"name", type.name},
                       {"line", type.span.begin.line},
                       {"column", reporter.columnOf(type.span, type.span.begin)},
                       {"dtype", type.dtype},
                       {"shape", type.shape}};
    if (type.span.file != target.module->file().path())
      entry["file"] = std::string(type.span.file);
    if (!type.value.empty())
      entry["value"] = type.value;
    list.push_back(std::move(entry));
  }
  return list;
}

json::Object kernelToJson(const Compilation &compilation, const std::vector<Diagnostic> &findings,
                          const Reporter &reporter) {
  const Target &target = compilation.target();
  return json::Object{{"file", std::string(target.module->file().path())},
                      {"name", target.kernel->name},
                      {"line", target.kernel->nameSpan.begin.line},
                      {"launch", target.site.name},
                      {"rules", compilation.options().rules},
                      {"status", nameOf(statusOf(findings))},
                      {"arguments", settingsToJson(compilation.resolved().arguments)},
                      {"options", settingsToJson(compilation.resolved().options)},
                      {"parameters", typesToJson(compilation.typed().parameters, target, reporter)},
                      {"variables", typesToJson(compilation.typed().variables, target, reporter)},
                      {"findings", findingsToJson(findings, reporter)}};
}

class Checker {
public:
  explicit Checker(Invocation &invocation) : invocation(invocation), reporter(invocation.reporter) {
    if (!invocation.options.comparedRules.empty())
      comparison.emplace(invocation);
  }

  void checkFile(const std::string &path) {
    std::vector<Diagnostic> problems;
    std::vector<Target> targets;
    attempt(problems, [&] {
      Input input = invocation.open(path);
      problems = input.problems;
      for (const Module &module : input.modules)
        llvm::append_range(problems, module->syntaxErrors());
      targets = invocation.select(input);
      if (targets.empty() && problems.empty())
        reporter.note(format("{0} has no kernel", path));
    });
    report(problems, "");
    llvm::append_range(fileFindings, problems);
    for (const Target &target : targets)
      checkTarget(target, targets.size() > 1);
  }

  void finish() {
    if (!invocation.options.json)
      return;
    json::Object all{{"findings", findingsToJson(fileFindings, reporter)}};
    all["kernels"] = std::move(kernels);
    if (comparison)
      all["compared_rules"] = comparison->names();
    printJson(std::move(all));
  }

private:
  void checkTarget(const Target &target, bool isOneOfMany) {
    std::unique_ptr<Compilation> compilation = invocation.compile(target, knownArchs[0]);
    std::vector<Diagnostic> findings = compilation->findings();
    // What the back end refuses, it refuses before the costly stages.
    if (compilation->status() == Status::Ok)
      attempt(findings, [&] { compilation->stage(Stage::Ttgir); });

    std::string_view file = target.module->file().path();
    json::Object entry;
    if (invocation.options.json)
      entry = kernelToJson(*compilation, findings, reporter);
    if (comparison)
      findings = comparison->report(*compilation, entry);
    report(findings, isOneOfMany ? format("{0}: in {1}:", file, titleOf(target)) : "");
    if (invocation.options.json)
      kernels.push_back(std::move(entry));
    else if (!comparison)
      llvm::outs() << format("{0}: {1}: {2}\n", file, titleOf(target), nameOf(statusOf(findings)));
  }

  /// With JSON, only wrong usage is also said in words.
  void report(std::vector<Diagnostic> findings, const std::string &heading) {
    reporter.count(findings);
    if (invocation.options.json)
      std::erase_if(findings, [](const Diagnostic &one) { return one.rule != rules::badInput; });
    reporter.report(findings, heading);
  }

  Invocation &invocation;
  Reporter &reporter;
  std::optional<RuleComparison> comparison;
  json::Array kernels;
  std::vector<Diagnostic> fileFindings;
};

} // namespace

void check(Invocation &invocation) {
  Checker checker(invocation);
  for (const std::string &path : invocation.options.files)
    checker.checkFile(path);
  checker.finish();
}

} // namespace tilescope::cli
