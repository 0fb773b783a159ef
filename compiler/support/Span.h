#pragma once

#include <compare>
#include <string_view>

namespace tilescope {

/// A place in a text. Lines count from 1. Columns count UTF-8 bytes, from 1.
struct Position {
  int line = 0;
  int column = 0;

  friend auto operator<=>(const Position &, const Position &) = default;
};

/// A range of source text, without its end. The default span is no place at all.
struct Span {
  /// The result of `internPath`, so a span is cheap to copy and outlives its source file.
  std::string_view file;
  Position begin;
  Position end;

  bool valid() const { return begin.line > 0; }
  bool contains(const Span &other) const {
    return file == other.file && begin <= other.begin && other.end <= end;
  }

  friend auto operator<=>(const Span &, const Span &) = default;
};

/// Returns a copy of `path` that lives as long as the process. Safe on any thread.
std::string_view internPath(std::string_view path);

} // namespace tilescope
