// The kernels of tests/cases and tests/workloads.

#include "compiler/launch/LaunchFile.h"
#include "compiler/support/Files.h"
#include "tests/frontend/Harness.h"

namespace tilescope::frontend {
namespace {

std::string withLine(const SourceFile &file, int number, llvm::StringRef replacement) {
  std::string text;
  for (int line = 1; line <= file.lineCount(); ++line) {
    llvm::StringRef old = file.line(line);
    text +=
        (line == number ? old.take_while(llvm::isSpace) + replacement : llvm::Twine(old)).str() +
        "\n";
  }
  return text;
}

TEST(Cases, AreAcceptedOrRefusedAsByTritonAndCompileOnceFixed) {
  llvm::json::Value cases = llvm::cantFail(llvm::json::parse(readFile("tests/cases/cases.json")));
  ASSERT_EQ(cases.getAsArray()->size(), 25U);
  for (const llvm::json::Value &entry : *cases.getAsArray()) {
    const llvm::json::Object &facts = *entry.getAsObject();
    std::string path = "tests/cases/" + facts.getString("file")->str();
    SCOPED_TRACE(path);
    ArgumentTexts arguments;
    for (const auto &[name, text] : *facts.getObject("args"))
      arguments[name.str()] = *text.getAsString();
    TestModule module(readFile(path));
    TypedKernel typed = module.type(*facts.getString("kernel"), arguments);
    EXPECT_EQ(bool(typed.module), facts.getBoolean("compiles")) << spellDiagnostics(typed);
    for (const Diagnostic &error : typed.diagnostics) {
      EXPECT_EQ(error.rule, rules::refused);
      // Where Triton names no line, ours is the one after the cause.
      EXPECT_EQ(error.span.begin.line,
                facts.getInteger("error_line").value_or(*facts.getInteger("line") + 1));
    }
    TestModule fixed(withLine(module.source.file(), static_cast<int>(*facts.getInteger("fix_line")),
                              *facts.getString("fix")));
    EXPECT_EQ(spellDiagnostics(fixed.type(*facts.getString("kernel"), arguments)), "");
  }
}

TEST(Workloads, AllType) {
  std::vector<launch::SavedLaunch> launches =
      launch::readLaunchFile("tests/workloads/workloads.json");
  ASSERT_EQ(launches.size(), 17U);
  for (const launch::SavedLaunch &saved : launches) {
    TypedKernel typed =
        TestModule(readFile(saved.file)).type(saved.kernel, saved.settings.arguments);
    EXPECT_TRUE(typed.module) << saved.name << ": " << spellDiagnostics(typed);
  }
}

} // namespace
} // namespace tilescope::frontend
