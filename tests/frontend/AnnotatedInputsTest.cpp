// Types each kernel of inputs/kernels, whose comments say what must be found on their line:
//
//   # => y: fp16[8]                     an assignment's type, or a constexpr's value
//   # => upcast x fp16 fp32 fp32-wins   a marked cast: the operand's text, its ends and its rule
//   # => narrowing x fp32 i8 stored-value
//   # => refused: part of the message   or `unsupported:`
//
// Several are joined by ` & `. Every mark and every error must be announced. Functions whose name
// starts with `_` are helpers. oracle/ask_triton.py checks the refusals against the real Triton.
// A file named after a release is typed by its rules.

#include "compiler/dialects/Locations.h"
#include "compiler/dialects/typed/Typed.h"
#include "compiler/support/Files.h"
#include "compiler/support/Format.h"
#include "tests/frontend/Harness.h"

namespace tilescope::frontend {
namespace {

using Claims = std::set<std::pair<int, std::string>>;

Claims claimsIn(const SourceFile &file) {
  Claims claims;
  for (int line = 1; line <= file.lineCount(); ++line)
    for (llvm::StringRef claim :
         llvm::split(llvm::StringRef(file.line(line)).split("# => ").second, " & "))
      if (!claim.empty())
        claims.emplace(line, claim);
  return claims;
}

void collectMarks(const SourceFile &file, mlir::ModuleOp module, Claims &marks) {
  module.walk([&](typed::CastOp cast) {
    Origin origin = originOf(cast.getLoc());
    if (origin.mark != Mark::None)
      marks.emplace(
          origin.span().begin.line,
          format("{0} {1} {2} {3} {4}", origin.mark == Mark::Upcast ? "upcast" : "narrowing",
                 file.textOf(origin.span()), nameOf(*typed::dtypeOf(cast.getInput().getType())),
                 nameOf(*typed::dtypeOf(cast.getType())), *cast.getRule()));
  });
}

void meetError(const Diagnostic &error, Claims &unmet) {
  llvm::StringRef kind = error.rule == rules::refused ? "refused" : llvm::StringRef(error.rule);
  size_t met = std::erase_if(unmet, [&](const auto &claim) {
    auto [word, part] = llvm::StringRef(claim.second).split(": ");
    return claim.first == error.span.begin.line && word == kind &&
           llvm::StringRef(error.message).contains(part);
  });
  EXPECT_EQ(met, 1U) << "line " << error.span.begin.line << ": " << error.message << " ["
                     << error.rule << "]";
}

class AnnotatedInputs : public testing::TestWithParam<const char *> {};

TEST_P(AnnotatedInputs, HaveTheTypesMarksAndErrorsInTheirComments) {
  std::string path = format("tests/frontend/inputs/kernels/{0}.py", GetParam());
  TestModule module(readFile(path), path);
  Claims unmet = claimsIn(module.source.file());
  ASSERT_FALSE(unmet.empty());
  TypingOptions options;
  if (llvm::StringRef name = GetParam(); name.consume_front("triton_3_"))
    options.rules = "triton-3." + name.str();
  Claims marks;
  std::map<int, std::string> found;
  for (const KernelInfo &kernel : module.source.kernels()) {
    if (kernel.name.starts_with('_'))
      continue;
    TypedKernel typed = module.type(kernel.name, {}, options);
    for (const TypedSpan &variable : typed.variables) {
      std::string claim = variable.name + ": " + spell(variable);
      unmet.erase({variable.span.begin.line, claim});
      found[variable.span.begin.line] += claim + "  ";
    }
    for (const Diagnostic &error : typed.diagnostics)
      meetError(error, unmet);
    if (typed.module)
      collectMarks(module.source.file(), *typed.module, marks);
  }
  for (const auto &mark : marks)
    EXPECT_EQ(unmet.erase(mark), 1U) << "line " << mark.first << " has " << mark.second;
  for (const auto &[line, claim] : unmet)
    ADD_FAILURE() << "line " << line << " lacks " << claim << "; it has " << found[line];
}

INSTANTIATE_TEST_SUITE_P(Kernels, AnnotatedInputs,
                         testing::Values("conversions", "compile_time", "control_flow", "builtins",
                                         "triton_3_1", "triton_3_9"),
                         [](const auto &info) { return std::string(info.param); });

} // namespace
} // namespace tilescope::frontend
