// String literals: escapes, concatenation and f-strings.

#include "compiler/support/Format.h"
#include "compiler/syntax/Grammar.h"

#include "llvm/Support/Unicode.h"

namespace tilescope::syntax {
namespace {

/// Unlike LLVM's converters this takes a lone surrogate, as Python does.
void appendUtf8(std::string &text, uint32_t code) {
  int trailing = code < 0x80 ? 0 : code < 0x800 ? 1 : code < 0x10000 ? 2 : 3;
  constexpr uint32_t leads[] = {0, 0xC0, 0xE0, 0xF0};
  text += static_cast<char>(leads[trailing] | code >> (6 * trailing));
  while (trailing-- > 0)
    text += static_cast<char>(0x80 | ((code >> (6 * trailing)) & 0x3F));
}

/// Decodes the text between a literal's quotes.
struct Decoder {
  bool isRaw;
  bool isBytes;
  Span span;

  void decode(llvm::StringRef rest, std::string &text) const {
    if (isBytes && !llvm::isASCII(rest))
      throw Error(rules::syntax, span, "a bytes literal may hold only ASCII characters");
    while (!rest.empty()) {
      if (skipLineEnd(rest)) {
        text += '\n';
      } else if (!isRaw && rest.size() > 1 && rest.consume_front("\\")) {
        if (!skipLineEnd(rest))
          decodeEscape(rest, text);
      } else {
        size_t plain = rest.find_first_of("\\\r", 1);
        text += rest.substr(0, plain);
        rest = rest.substr(plain);
      }
    }
  }

private:
  static bool skipLineEnd(llvm::StringRef &rest) {
    return rest.consume_front("\r\n") || rest.consume_front("\r") || rest.consume_front("\n");
  }

  void decodeEscape(llvm::StringRef &rest, std::string &text) const {
    char c = rest.front();
    uint32_t code = 0;
    if (size_t simple = llvm::StringRef("\\'\"abfnrtv").find(c); simple != llvm::StringRef::npos) {
      code = static_cast<unsigned char>("\\'\"\a\b\f\n\r\t\v"[simple]);
      rest = rest.drop_front();
    } else if (c >= '0' && c <= '7') {
      llvm::StringRef digits =
          rest.take_front(3).take_while([](char d) { return d >= '0' && d <= '7'; });
      digits.getAsInteger(8, code);
      rest = rest.drop_front(digits.size());
    } else if (c == 'x' || (!isBytes && (c == 'u' || c == 'U'))) {
      size_t count = c == 'x' ? 2 : c == 'u' ? 4 : 8;
      if (rest.size() <= count || rest.substr(1, count).getAsInteger(16, code) || code > 0x10FFFF)
        throw Error(rules::syntax, span,
                    format("'\\{0}' needs {1} hex digits that number a character", c, count));
      rest = rest.drop_front(count + 1);
    } else if (c == 'N' && !isBytes) {
      size_t close = rest.find('}');
      std::optional<char32_t> named;
      if (rest.starts_with("N{") && close != llvm::StringRef::npos)
        named = llvm::sys::unicode::nameToCodepointStrict(rest.slice(2, close).upper());
      if (!named)
        throw Error(rules::syntax, span, "'\\N' needs a Unicode character's name in braces");
      code = *named;
      rest = rest.drop_front(close + 1);
    } else {
      code = '\\';
    }
    if (isBytes)
      text += static_cast<char>(code);
    else
      appendUtf8(text, code);
  }
};

} // namespace

/// The finished parts of an f-string, and the literal text that follows them.
struct Grammar::StringParts {
  Gathered<Expr> values;
  std::string text;
  Span textSpan;

  void add(std::string_view source, const Decoder &decoder) {
    decoder.decode(source, text);
    if (!textSpan.valid())
      textSpan = decoder.span;
    textSpan.end = decoder.span.end;
  }
};

const Expr *Grammar::strings() {
  Position begin = here();
  StringParts parts;
  bool formatted = false;
  std::optional<bool> allBytes;
  while (at(TokenKind::String) || at(TokenKind::FStringStart)) {
    const Token &first = take();
    llvm::StringRef prefix = llvm::StringRef(first.text).take_while(llvm::isAlpha);
    Decoder decoder{prefix.contains_insensitive('r'), prefix.contains_insensitive('b'),
                    spanOf(first)};
    if (allBytes.value_or(decoder.isBytes) != decoder.isBytes)
      fail(spanFrom(begin), "bytes and text cannot be joined into one literal");
    allBytes = decoder.isBytes;
    if (first.kind == TokenKind::FStringStart) {
      formatted = true;
      fStringParts(parts, decoder.isRaw);
      if (!at(TokenKind::FStringEnd))
        failExpecting("the end of the f-string");
      take();
    } else {
      std::string_view quoted = first.text.substr(prefix.size());
      size_t quotes = quoted.size() >= 6 && quoted[1] == quoted[0] ? 3 : 1;
      parts.add(quoted.substr(quotes, quoted.size() - 2 * quotes), decoder);
    }
  }
  if (formatted) {
    endText(parts);
    auto *node = start<JoinedStr>(begin);
    node->values = keep(parts.values);
    return finish(node);
  }
  auto *node = start<Constant>(begin);
  node->type = allBytes == true ? Constant::Type::Bytes : Constant::Type::Str;
  node->text = keep(parts.text);
  return finish(node);
}

void Grammar::fStringParts(StringParts &parts, bool isRaw) {
  while (at(TokenKind::FStringMiddle) || at("{")) {
    if (at("{")) {
      replacementField(parts, isRaw);
    } else {
      const Token &middle = take();
      parts.add(middle.text, {isRaw, false, spanOf(middle)});
    }
  }
}

void Grammar::replacementField(StringParts &parts, bool isRaw) {
  const Token &brace = take();
  auto *field = start<FormattedValue>(brace.begin);
  field->value = yieldOrStarExpressions();
  bool showsSource = accept("=");
  if (showsSource && token().kind == TokenKind::Symbol)
    parts.add({brace.text.end(), token().text.begin()}, {true, false, {path, brace.end, here()}});
  endText(parts);
  if (accept("!")) {
    if (!(atName("s") || atName("r") || atName("a")) || here() != lastEnd)
      failExpecting("'s', 'r' or 'a' straight after '!'");
    field->conversion = take().text.front();
  }
  if (at(":")) {
    auto *spec = startTaking<JoinedStr>();
    StringParts specParts;
    fStringParts(specParts, isRaw);
    endText(specParts);
    spec->values = keep(specParts.values);
    field->formatSpec = finish(spec);
  } else if (showsSource && !field->conversion) {
    field->conversion = 'r';
  }
  expect("}");
  parts.values.push_back(finish(field));
}

void Grammar::endText(StringParts &parts) {
  if (!parts.text.empty()) {
    auto *node = start<Constant>();
    node->span = parts.textSpan;
    node->type = Constant::Type::Str;
    node->text = keep(parts.text);
    parts.values.push_back(node);
  }
  parts.text.clear();
  parts.textSpan = {};
}

} // namespace tilescope::syntax
