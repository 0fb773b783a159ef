#include "compiler/syntax/Ast.h"

namespace tilescope::syntax {

std::string_view spellingOf(BoolOperator op) { return op == BoolOperator::And ? "and" : "or"; }

std::string_view spellingOf(BinaryOperator op) {
  static constexpr std::string_view spellings[] = {"+",  "-",  "*", "@", "/", "%", "**",
                                                   "<<", ">>", "|", "^", "&", "//"};
  return spellings[static_cast<int>(op)];
}

std::string_view spellingOf(UnaryOperator op) {
  static constexpr std::string_view spellings[] = {"~", "not", "+", "-"};
  return spellings[static_cast<int>(op)];
}

std::string_view spellingOf(CompareOperator op) {
  static constexpr std::string_view spellings[] = {"==", "!=", "<",      "<=", ">",
                                                   ">=", "is", "is not", "in", "not in"};
  return spellings[static_cast<int>(op)];
}

std::string_view nameOf(Kind kind) {
  // clang-format off
  static constexpr std::string_view names[] = {
      "FunctionDef", "ClassDef", "Return", "Delete", "Assign", "TypeAlias", "AugAssign",
      "AnnAssign", "For", "While", "If", "With", "Match", "Raise", "Try", "Assert", "Import",
      "ImportFrom", "Global", "Nonlocal", "ExprStmt", "Pass", "Break", "Continue", "BrokenStmt",
      "BoolOp", "NamedExpr", "BinOp", "UnaryOp", "Lambda", "IfExp", "Dict", "Set", "ListComp",
      "SetComp", "DictComp", "GeneratorExp", "Await", "Yield", "YieldFrom", "Compare", "Call",
      "FormattedValue", "JoinedStr", "Constant", "Attribute", "Subscript", "Starred", "Name",
      "List", "Tuple", "Slice",
      "MatchValue", "MatchSingleton", "MatchSequence", "MatchMapping", "MatchClass", "MatchStar",
      "MatchAs", "MatchOr",
      "Parameter", "Keyword", "Alias", "WithItem", "Comprehension", "ExceptHandler", "MatchCase",
      "TypeParam"};
  // clang-format on
  static_assert(std::size(names) == static_cast<size_t>(Kind::TypeParam) + 1);
  return names[static_cast<int>(kind)];
}

llvm::APInt Constant::integer() const {
  llvm::StringRef digits = text;
  unsigned radix = digits.consume_front_insensitive("0x")   ? 16
                   : digits.consume_front_insensitive("0o") ? 8
                   : digits.consume_front_insensitive("0b") ? 2
                                                            : 10;
  llvm::APInt value;
  digits.getAsInteger(radix, value);
  return value.zextOrTrunc(std::max(64U, value.getActiveBits() + 1));
}

double Constant::real() const {
  return llvm::APFloat(llvm::APFloat::IEEEdouble(), llvm::StringRef(text).rtrim("jJ"))
      .convertToDouble();
}

} // namespace tilescope::syntax
