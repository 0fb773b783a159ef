// Compares types, refusals and constants with what the real Triton answered. oracle/ask_triton.py
// explains the questions, and records the answers anew.

#include "compiler/dialects/typed/Typed.h"
#include "compiler/support/Files.h"
#include "compiler/support/Format.h"
#include "tests/frontend/Harness.h"

#include "mlir/AsmParser/AsmParser.h"

namespace tilescope::frontend {
namespace {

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
    A, B = tl.load(PA), tl.load(b + cell)
    result = {2}
)",
                parseDType(a) ? a : "i8", parseDType(b) ? b : "i8", expression);
}

std::string typeAnswer(const TypedKernel &typed) {
  // What only Triton's back end refuses has a type in its front end, and in ours.
  std::string text = typeOfVariable(typed, "result");
  if (!typed.module && typed.diagnostics.front().rule != rules::refused)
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
  if (!typed.module || expected == "-")
    return typeAnswer(typed);
  mlir::TypedAttr last;
  typed.module.get().walk([&](typed::ConstantOp op) { last = op.getValue(); });
  mlir::Type type = last.getType();
  if (type.isInteger())
    type = mlir::IntegerType::get(last.getContext(), type.getIntOrFloatBitWidth());
  if (bitsOf(mlir::parseAttribute(expected, last.getContext(), type)) == bitsOf(last))
    return expected.str();
  return format("{0}", mlir::Attribute(last));
}

TEST(Oracle, TypesRefusalsAndConstantsAreTritons) {
  llvm::json::Value document =
      llvm::cantFail(llvm::json::parse(readFile("tests/frontend/oracle/answers.json")));
  const llvm::json::Object &operands = *document.getAsObject()->getObject("operands");
  int asked = 0;
  for (const llvm::json::Value &entry : *document.getAsObject()->getArray("questions")) {
    const llvm::json::Object &question = *entry.getAsObject();
    std::string expression = question.getString("expression")->str();
    bool asksValue = question.getString("b") == "values";
    std::vector<std::string> wrong;
    for (auto [a, row] : llvm::zip_equal(*operands.getArray(*question.getString("a")),
                                         *question.getArray("answers"))) {
      llvm::SmallVector<llvm::StringRef> answers;
      row.getAsString()->split(answers, ' ');
      for (auto [b, expected] :
           llvm::zip_equal(*operands.getArray(*question.getString("b")), answers)) {
        TypedKernel typed =
            TestModule(kernelFor(expression, *a.getAsString(), *b.getAsString())).type("kernel");
        std::string found = asksValue ? constantAnswer(typed, expected) : typeAnswer(typed);
        if (found != expected)
          wrong.push_back(format("A={0} B={1}: {2}, not {3}", a, b, found, expected));
        ++asked;
      }
    }
    EXPECT_TRUE(wrong.empty()) << expression << " differs " << wrong.size() << " times: "
                               << llvm::join(llvm::ArrayRef(wrong).take_front(4), "; ");
  }
  EXPECT_GT(asked, 20'000);
}

} // namespace
} // namespace tilescope::frontend
