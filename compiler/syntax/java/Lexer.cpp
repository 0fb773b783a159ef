#include "compiler/syntax/java/Lexer.h"

#include "llvm/ADT/StringSet.h"

namespace tilescope::syntax::java {
namespace {

using llvm::StringRef;

/// A longer one comes before its prefixes.
constexpr llvm::StringLiteral symbols[] = {
    "<<=", "...", "<<", "<=", "->", "::", "++", "--", "&&", "||",
    "==",  "!=",  "+=", "-=", "*=", "/=", "%=", "&=", "|=", "^="};

bool isWordCharacter(char c) {
  return llvm::isAlnum(c) || c == '_' || c == '$' || !llvm::isASCII(c);
}

size_t numberLength(StringRef rest) {
  char exponent = rest.starts_with_insensitive("0x") ? 'p' : 'e';
  size_t length = 1;
  for (; length < rest.size(); ++length) {
    bool isSign =
        (rest[length] == '+' || rest[length] == '-') && llvm::toLower(rest[length - 1]) == exponent;
    if (!isWordCharacter(rest[length]) && rest[length] != '.' && !isSign)
      break;
  }
  return length;
}

std::pair<Token::Kind, size_t> quoted(StringRef rest) {
  StringRef quote = rest.take_front(rest.starts_with(R"(""")") ? 3 : 1);
  for (size_t at = quote.size(); at < rest.size(); at += rest[at] == '\\' ? 2 : 1) {
    if (rest.substr(at).starts_with(quote))
      return {Token::Kind::Literal, at + quote.size()};
    if (quote.size() == 1 && (rest[at] == '\n' || rest[at] == '\r'))
      return {Token::Kind::Bad, at};
  }
  return {Token::Kind::Bad, quote.size()};
}

std::pair<Token::Kind, size_t> scan(StringRef rest) {
  using enum Token::Kind;
  char first = rest.front();
  if (llvm::isDigit(first) || (first == '.' && rest.size() > 1 && llvm::isDigit(rest[1])))
    return {Literal, numberLength(rest)};
  if (isWordCharacter(first)) {
    StringRef word = rest.take_while(isWordCharacter);
    return {word == "true" || word == "false" || word == "null" ? Literal : Word, word.size()};
  }
  if (first == '"' || first == '\'')
    return quoted(rest);
  if (rest.starts_with("/*"))
    return {Bad, 2};
  for (StringRef symbol : symbols)
    if (rest.starts_with(symbol))
      return {Symbol, symbol.size()};
  return {StringRef("(){}[];,.@=<>!~?:+-*/&|^%").contains(first) ? Symbol : Bad, 1};
}

} // namespace

std::vector<Token> tokenize(const SourceFile &file) {
  std::vector<Token> tokens;
  StringRef rest = file.text();
  rest.consume_front("\xEF\xBB\xBF");
  size_t lastClose = rest.rfind("*/");
  const char *closesUntil = lastClose == StringRef::npos ? rest.data() : rest.data() + lastClose;
  while (!(rest = rest.ltrim()).empty()) {
    if (rest.starts_with("//")) {
      rest = rest.drop_until([](char c) { return c == '\n' || c == '\r'; });
    } else if (rest.starts_with("/*") && rest.data() + 2 <= closesUntil) {
      rest = rest.drop_front(rest.find("*/", 2) + 2);
    } else {
      auto [kind, length] = scan(rest);
      tokens.push_back({kind, rest.take_front(length), file.text().size() - rest.size()});
      rest = rest.drop_front(length);
    }
  }
  tokens.push_back({Token::Kind::End, {}, file.text().size()});
  return tokens;
}

bool isPrimitiveType(std::string_view word) {
  return llvm::is_contained(
      {"boolean", "byte", "char", "double", "float", "int", "long", "short", "void"}, word);
}

bool isKeyword(std::string_view word) {
  static const llvm::StringSet<> keywords{
      "abstract",  "assert",  "break",     "case",    "catch",      "class",        "const",
      "continue",  "default", "do",        "else",    "enum",       "extends",      "final",
      "finally",   "for",     "goto",      "if",      "implements", "import",       "instanceof",
      "interface", "native",  "new",       "package", "private",    "protected",    "public",
      "return",    "static",  "strictfp",  "super",   "switch",     "synchronized", "this",
      "throw",     "throws",  "transient", "try",     "volatile",   "while"};
  return keywords.contains(word) || isPrimitiveType(word);
}

} // namespace tilescope::syntax::java
