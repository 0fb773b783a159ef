#pragma once

#include "compiler/support/Span.h"

#include <string>
#include <vector>

namespace tilescope {

/// UTF-8 text with its name. Lines end at LF, CRLF or a lone CR, as they do for Python and LSP.
class SourceFile {
public:
  SourceFile(std::string_view path, std::string text);

  /// Interned, and so fit for a `Span`.
  std::string_view path() const { return name; }
  const std::string &text() const { return content; }

  int lineCount() const { return static_cast<int>(lineStarts.size()); }
  /// A line without its line end; empty if there is no such line.
  std::string_view line(int number) const;
  std::string_view textOf(const Span &span) const;

  Position positionAt(size_t offset) const;
  /// Positions past the end of a line or of the file are moved back to that end.
  size_t offsetOf(Position position) const;
  /// The column as people count it: in characters, from 1.
  int characterColumn(Position position) const;

private:
  std::string_view name;
  std::string content;
  std::vector<size_t> lineStarts;
};

} // namespace tilescope
