// The kernels of tests/cases and tests/workloads.

#include "compiler/dialects/typed/Printer.h"
#include "compiler/launch/LaunchFile.h"
#include "compiler/support/Files.h"
#include "tests/frontend/Harness.h"

namespace tilescope::frontend {
namespace {

using testing::HasSubstr;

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

struct Case {
  int line = 0;
  std::optional<int64_t> errorLine;
  bool compiles = false;
  TypedKernel typed;
  /// The kernel with its suggested fix.
  TypedKernel fixed;
};

std::map<std::string, Case> typeCases(const TypingOptions &options) {
  std::map<std::string, Case> cases;
  llvm::json::Value all = llvm::cantFail(llvm::json::parse(readFile("tests/cases/cases.json")));
  for (const llvm::json::Value &entry : *all.getAsArray()) {
    const llvm::json::Object &facts = *entry.getAsObject();
    std::string file = facts.getString("file")->str();
    ArgumentTexts arguments;
    for (const auto &[name, text] : *facts.getObject("args"))
      arguments[name.str()] = *text.getAsString();
    TestModule module(readFile("tests/cases/" + file));
    TestModule fixed(withLine(module.source.file(), static_cast<int>(*facts.getInteger("fix_line")),
                              *facts.getString("fix")));
    llvm::StringRef kernel = *facts.getString("kernel");
    cases[file.substr(0, file.size() - 3)] = {
        static_cast<int>(*facts.getInteger("line")), facts.getInteger("error_line"),
        *facts.getBoolean("compiles"), module.type(kernel, arguments, options),
        fixed.type(kernel, arguments, options)};
  }
  EXPECT_EQ(cases.size(), 25U);
  return cases;
}

void expectVerdict(const Case &each, bool compiles) {
  EXPECT_EQ(bool(each.typed.module), compiles) << spellDiagnostics(each.typed);
  for (const Diagnostic &error : each.typed.diagnostics) {
    EXPECT_EQ(error.rule, rules::refused);
    // Where Triton names no line, ours is the one after the cause.
    EXPECT_EQ(error.span.begin.line, each.errorLine.value_or(each.line + 1));
  }
}

std::string textOf(const TypedKernel &kernel) {
  return kernel.module ? typed::printTyped(kernel.module.get()).text : "";
}

TEST(Cases, AreAcceptedOrRefusedAsByTritonAndCompileOnceFixed) {
  for (const auto &[name, each] : typeCases({})) {
    SCOPED_TRACE(name);
    expectVerdict(each, each.compiles);
    EXPECT_EQ(spellDiagnostics(each.fixed), "");
  }
}

TEST(Cases, BehaveUnderTriton31AsTheirNotesSay) {
  std::map<std::string, Case> cases = typeCases({.rules = "triton-3.1"});
  const std::set<std::string> flipped{"half_newton_root_loop", "half_input_to_exp",
                                      "annotated_module_constant", "double_scalar_in_activation"};
  const std::set<std::string> badFixes{"unsigned_hash_mod_local", "half_newton_root_loop"};
  for (const auto &[name, each] : cases) {
    SCOPED_TRACE(name);
    expectVerdict(each, each.compiles != flipped.contains(name));
    EXPECT_EQ(!each.fixed.module, badFixes.contains(name)) << spellDiagnostics(each.fixed);
  }
  EXPECT_EQ(typeOfVariable(cases["half_limiter_float_bounds"].fixed, "wave"), "fp32[128]");
  EXPECT_EQ(typeOfVariable(cases["bf16_times_fp8_weight"].typed, "prod"), "fp32[128]");
  EXPECT_THAT(textOf(cases["double_constant_in_local"].fixed),
              HasSubstr("0.01745329238474369 : fp64"));
  EXPECT_THAT(textOf(cases["row_start_in_int32"].typed),
              HasSubstr("bf16 → fp32 (promotion: strong-literal)"));
  EXPECT_EQ(typeOfVariable(cases["bf16_total_accumulator"].typed, "total"), "fp32");
  EXPECT_THAT(textOf(cases["byte_index_into_palette"].typed), Not(HasSubstr("unsigned-offset")));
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
