#pragma once

#include "compiler/support/SourceFile.h"

namespace tilescope::syntax::java {

struct Token {
  /// Keywords are words. `Bad` is a stray character, or a string or comment that never ends.
  enum class Kind : uint8_t { Word, Literal, Symbol, Bad, End };
  Kind kind = Kind::End;
  std::string_view text;
  size_t offset = 0;

  size_t end() const { return offset + text.size(); }
};

/// Ends with an `End`. Each `>` is a token of its own, since `>>` may close two type arguments.
std::vector<Token> tokenize(const SourceFile &file);

bool isKeyword(std::string_view word);
bool isPrimitiveType(std::string_view word);

} // namespace tilescope::syntax::java
