// Compares types, refusals and constants with what the real Triton answered. oracle/ask_triton.py
// records the answers anew; matrix.py and programs.py beside it explain the questions.

#include "compiler/dialects/typed/Typed.h"
#include "compiler/support/Files.h"
#include "compiler/support/Format.h"
#include "tests/frontend/Harness.h"
#include "tests/support/ScratchFolder.h"

#include "mlir/AsmParser/AsmParser.h"
#include "llvm/Support/CRC.h"
#include "llvm/Support/Program.h"

namespace tilescope::frontend {
namespace {

constexpr llvm::StringRef letters =
    "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789";

class Oracle : public testing::TestWithParam<std::string_view> {
protected:
  static std::string recorded(const char *name) {
    return readFile(format("tests/frontend/oracle/{0}/{1}", GetParam(), name));
  }
  static TypingOptions options() { return {.rules = std::string(GetParam())}; }
};

std::string kernelFor(llvm::StringRef question, llvm::StringRef a, llvm::StringRef b) {
  std::string expression;
  for (char letter : question) {
    llvm::StringRef operand = letter == 'A' ? a : letter == 'B' ? b : "";
    expression += operand.empty() || parseDType(operand) ? std::string(1, letter) : operand.str();
  }
  return format(R"(from triton.language.extra.cuda import libdevice
@triton.jit
def kernel(a: "*{0}", b: "*{1}"):
    cell = tl.zeros((32, 32), tl.int32)
    PA = a + cell
    A, B = tl.load(PA).to(a.dtype.element_ty), tl.load(b + cell).to(b.dtype.element_ty)
    result = {2}
)",
                parseDType(a) ? a : "i8", parseDType(b) ? b : "i8", expression);
}

std::string typeAnswer(const TypedKernel &typed) {
  // What only Triton's back end refuses has a type in its front end, and in ours.
  std::string text = typeOfVariable(typed, "result");
  if (!typed.module && typed.diagnostics.back().rule != rules::refused)
    return spellDiagnostics(typed);
  if (text.empty())
    return "-";
  llvm::StringRef type = text;
  if (type.consume_back("[32,32]") || type.ends_with("]") || type == "None")
    return type.str();
  return text + "[]";
}

llvm::APInt bitsOf(mlir::Attribute constant) {
  if (auto real = llvm::dyn_cast<mlir::FloatAttr>(constant))
    return real.getValue().bitcastToAPInt();
  return llvm::cast<mlir::IntegerAttr>(constant).getValue();
}

/// `expected` if the last constant has the value that MLIR prints as that.
std::string constantAnswer(const TypedKernel &typed, llvm::StringRef expected) {
  if (!typed.module && !typeOfVariable(typed, "result").empty() && expected != "-")
    return expected.str();
  if (!typed.module || expected == "-")
    return typeAnswer(typed);
  // Triton folded the constant away, or could not fold its cast.
  if (expected == "?")
    return expected.str();
  mlir::TypedAttr last;
  typed.module.get().walk([&](typed::ConstantOp op) { last = op.getValue(); });
  mlir::Type type = last.getType();
  if (type.isInteger())
    type = mlir::IntegerType::get(last.getContext(), type.getIntOrFloatBitWidth());
  if (mlir::Attribute parsed = mlir::parseAttribute(expected, last.getContext(), type);
      parsed && bitsOf(parsed) == bitsOf(last))
    return expected.str();
  return format("{0}", mlir::Attribute(last));
}

std::vector<llvm::StringRef> answersOf(const llvm::json::Object &question) {
  std::vector<llvm::StringRef> answers;
  if (const llvm::json::Array *legend = question.getArray("legend"))
    for (char letter : question.getString("answers").value_or(""))
      answers.push_back(*(*legend)[letters.find(letter)].getAsString());
  else
    for (const llvm::json::Value &answer : *question.getArray("answers"))
      answers.push_back(*answer.getAsString());
  return answers;
}

TEST_P(Oracle, OperatorsAndBuiltinsAgreeOverAllDtypesAndLiterals) {
  llvm::json::Value document = llvm::cantFail(llvm::json::parse(recorded("matrix.json")));
  const llvm::json::Object &operands = *document.getAsObject()->getObject("operands");
  int asked = 0;
  for (const llvm::json::Value &entry : *document.getAsObject()->getArray("questions")) {
    const llvm::json::Object &question = *entry.getAsObject();
    std::string expression = question.getString("expression")->str();
    bool asksValue = question.getString("b") == "values";
    std::vector<llvm::StringRef> answers = answersOf(question);
    size_t next = 0;
    std::vector<std::string> wrong;
    for (const llvm::json::Value &a : *operands.getArray(*question.getString("a"))) {
      for (const llvm::json::Value &b : *operands.getArray(*question.getString("b"))) {
        llvm::StringRef expected = answers.at(next++);
        TypedKernel typed = TestModule(kernelFor(expression, *a.getAsString(), *b.getAsString()))
                                .type("kernel", {}, options());
        std::string found = asksValue ? constantAnswer(typed, expected) : typeAnswer(typed);
        if (found != expected)
          wrong.push_back(format("A={0} B={1}: {2}, not {3}", a, b, found, expected));
        ++asked;
      }
    }
    EXPECT_TRUE(wrong.empty()) << expression << " differs " << wrong.size() << " times: "
                               << llvm::join(llvm::ArrayRef(wrong).take_front(4), "; ");
  }
  EXPECT_GT(asked, 35'000);
}

/// The prelude of the random programs, and then each kernel.
std::vector<std::string> generatePrograms(size_t count) {
  ScratchFolder folder;
  std::string output = folder.path("programs.txt");
  llvm::ErrorOr<std::string> python = llvm::sys::findProgramByName("python3");
  if (!python ||
      llvm::sys::ExecuteAndWait(
          *python, {*python, "tests/frontend/oracle/programs.py", "0", std::to_string(count)},
          std::nullopt, {std::nullopt, output, std::nullopt}) != 0)
    throw std::runtime_error("python3 cannot run programs.py");
  std::string text = readFile(output);
  auto parts = llvm::split(text, "#----\n");
  return {parts.begin(), parts.end()};
}

/// As `digest` in ask_triton.py.
std::string digestOf(const TypedKernel &typed) {
  std::vector<std::string> lines;
  for (const Diagnostic &note : typed.diagnostics)
    if (note.severity == Severity::Note)
      lines.push_back(note.message);
    else if (note.rule != rules::refused)
      return note.rule;
  uint32_t checksum = llvm::crc32(llvm::arrayRefFromStringRef(llvm::join(lines, "\n")));
  return std::to_string(lines.size()) + letters[checksum % 62] + letters[checksum / 62 % 62];
}

TEST_P(Oracle, RandomProgramsAgreeInTypesValuesAndRefusals) {
  constexpr size_t digestSize = 3;
  constexpr int maxShown = 100;
  std::string digests = recorded("programs.txt");
  std::erase(digests, '\n');
  size_t count = digests.size() / digestSize;
  EXPECT_EQ(count, 20'000U);
  std::vector<std::string> programs = generatePrograms(count);
  ASSERT_EQ(programs.size(), count + 1);
  int wrong = 0;
  for (size_t seed = 0; seed < count; ++seed) {
    TypedKernel typed = TestModule(programs[0] + programs[seed + 1]).type("kernel", {}, options());
    if (digestOf(typed) != digests.substr(seed * digestSize, digestSize) && ++wrong <= maxShown)
      ADD_FAILURE() << "`ask_triton.py show " << seed << "` differs from:\n"
                    << spellDiagnostics(typed);
  }
  EXPECT_EQ(wrong, 0);
}

INSTANTIATE_TEST_SUITE_P(Releases, Oracle, testing::ValuesIn(ruleSetNames()), [](const auto &info) {
  return "Triton" + std::string(1, info.param[7]) + std::string(info.param.substr(9));
});

} // namespace
} // namespace tilescope::frontend
