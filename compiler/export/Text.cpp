#include "compiler/export/Text.h"

#include "llvm/Support/Format.h"

namespace tilescope::exporting {
namespace {

/// Keywords, common macros and headers, and the names in the wrappers' own signatures and formulas.
constexpr llvm::StringRef reserved =
    "alignas alignof and and_eq as asm assert async auto await bitand bitor bool break case catch "
    "char char8_t char16_t char32_t class co_await co_return co_yield compl concept const "
    "const_cast consteval constexpr constinit continue decltype def default del delete do double "
    "dynamic_cast elif else enum except explicit export extern false finally float for friend from "
    "global goto if import in inline int is lambda long mutable namespace new noexcept nonlocal "
    "not not_eq nullptr operator or or_eq pass private protected public raise register "
    "reinterpret_cast requires restrict return short signed sizeof static static_assert "
    "static_cast struct switch template this thread_local throw true try typedef typeid typename "
    "typeof union unsigned using virtual void volatile wchar_t while with xor xor_eq yield False "
    "None True I NULL EOF NAN INFINITY RAND_MAX errno linux unix CUresult CUstream "
    "stream grid grid_x grid_y grid_z cdiv next_power_of_2 min max "
    "cuda math stdbool stddef stdint stdio stdlib";

} // namespace

std::string Identifiers::make(llvm::StringRef name) {
  std::string identifier;
  for (char letter : name)
    identifier += llvm::isAlnum(letter)   ? std::string(1, letter)
                  : llvm::isASCII(letter) ? "_"
                                          : "x" + llvm::utohexstr(uint8_t(letter));
  // The wrappers' own names start with `ts_`, and C keeps `__` and `_t` for itself.
  llvm::StringRef text = identifier;
  if (text.empty() || llvm::isDigit(text.front()) || text.starts_with("ts_") ||
      text.starts_with("__"))
    identifier.insert(0, "v");
  if (llvm::StringRef(identifier).contains("int") && identifier.ends_with("_t"))
    identifier += '_';
  while (llvm::is_contained(llvm::split(reserved, ' '), identifier) ||
         !taken.insert(identifier).second)
    identifier += '_';
  return identifier;
}

std::string stringLiteral(llvm::StringRef text) {
  std::string literal;
  llvm::raw_string_ostream out(literal);
  out << '"';
  for (char letter : text) {
    // A question mark could start a trigraph.
    if (llvm::isPrint(letter) && !llvm::StringRef("\"\\?").contains(letter))
      out << letter;
    else
      out << llvm::format("\\%03o", uint8_t(letter));
  }
  out << '"';
  return literal;
}

std::string asComment(llvm::StringRef text) {
  std::string line;
  for (char letter : text) {
    bool joinsMarks =
        !line.empty() && llvm::is_contained({"*/", "/*", "??"}, std::string{line.back(), letter});
    if (joinsMarks)
      line += ' ';
    line += letter == '"' ? '\'' : llvm::isPrint(letter) && letter != '\\' ? letter : ' ';
  }
  return line;
}

std::string fillIn(llvm::StringRef pattern, const std::map<llvm::StringRef, std::string> &values) {
  std::string text;
  while (!pattern.empty()) {
    auto [plain, rest] = pattern.split('@');
    auto [key, after] = rest.split('@');
    text += plain;
    if (!key.empty())
      text += values.at(key);
    pattern = after;
  }
  return text;
}

} // namespace tilescope::exporting
