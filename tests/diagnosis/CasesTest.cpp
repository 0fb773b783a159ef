// The problems of tests/cases, and the sound kernels of tests/workloads.

#include "compiler/support/Files.h"
#include "tests/diagnosis/Harness.h"

#include <gmock/gmock.h>

namespace tilescope::test {
namespace {

using llvm::StringRef;

std::string withLine(const std::string &text, int64_t number, StringRef replacement) {
  llvm::SmallVector<StringRef> lines;
  StringRef(text).split(lines, '\n');
  std::string line = lines[number - 1].take_while(llvm::isSpace).str() + replacement.str();
  lines[number - 1] = line;
  return llvm::join(lines, "\n");
}

bool isClean(const pipeline::Compilation &compilation, const std::string &rule) {
  return llvm::all_of(compilation.findings(), [&](const Diagnostic &finding) {
    return finding.severity == Severity::Note && finding.rule != rule;
  });
}

TEST(Cases, EachIsFlaggedOnItsLineAndCured) {
  llvm::json::Value cases = llvm::cantFail(llvm::json::parse(readFile("tests/cases/cases.json")));
  ASSERT_EQ(cases.getAsArray()->size(), 25U);
  for (const llvm::json::Value &entry : *cases.getAsArray()) {
    const llvm::json::Object &known = *entry.getAsObject();
    StringRef file = *known.getString("file");
    Source source{readFile("tests/cases/" + file.str())};
    for (const auto &[name, value] : *known.getObject("args"))
      source.settings.arguments[name.str()] = *value.getAsString();
    std::vector<Diagnostic> findings = checkedFindings(*source.compile());
    SCOPED_TRACE(file.str() + "\n" + spell(findings));

    // The byte index is sound under the default rules.
    Severity least = file.starts_with("byte_index") ? Severity::Note : Severity::Warning;
    auto finding = llvm::find_if(findings, [&](const Diagnostic &each) {
      return each.span.begin.line == known.getInteger("line") && each.severity <= least;
    });
    if (finding == findings.end()) {
      ADD_FAILURE() << "it is not flagged";
      continue;
    }
    EXPECT_GE(finding->why.size(), 2U);
    EXPECT_TRUE(!finding->fixes.empty() &&
                isClean(*source.with(finding->fixes.front()).compile(), finding->rule));
    source.text = withLine(source.text, *known.getInteger("fix_line"), *known.getString("fix"));
    EXPECT_TRUE(isClean(*source.compile(), finding->rule)) << spell(source.compile()->findings());
  }
}

TEST(Workloads, OnlyTwoGetAWarning) {
  pipeline::Input input = pipeline::openInput("tests/workloads/workloads.json");
  ASSERT_EQ(input.targets.size(), 17U);
  std::vector<std::string> warnings;
  for (const pipeline::Target &target : input.targets) {
    pipeline::Compilation compilation(target, {});
    for (const Diagnostic &finding : compilation.findings())
      if (finding.severity != Severity::Note)
        warnings.push_back(compilation.launch().name + " " + finding.rule);
  }
  EXPECT_THAT(warnings,
              testing::ElementsAre("brighten avoidable-upcast", "matmul_fp8 fp8-accumulation"));
}

} // namespace
} // namespace tilescope::test
