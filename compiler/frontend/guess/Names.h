#pragma once

// What a parameter's name suggests, by the habits of kernel authors.

#include "llvm/ADT/StringRef.h"

#include <optional>
#include <string>
#include <vector>

namespace tilescope::frontend::guess {

class Name {
public:
  explicit Name(llvm::StringRef text);

  /// Whether one of its words is in the list, which has spaces between. Words are lower-case, and
  /// end at an underscore or before a capital.
  bool has(llvm::StringRef list) const;
  /// The same, for a name of one word.
  bool is(llvm::StringRef list) const { return words.size() == 1 && has(list); }

  bool suggestsPointer() const;
  bool suggestsStride() const;
  bool suggestsSize() const;
  bool suggestsFlag() const;
  /// One step of a loop or one program's share, and not a whole axis.
  bool suggestsBlock() const;
  /// A count that is small in practice, such as of heads or batches.
  bool suggestsFew() const;
  /// For a stride: its axis has few entries.
  bool suggestsShortAxis() const;
  /// A typical value, if it sounds like a float.
  std::optional<double> floatValue() const;
  /// A typical value, if it sounds like an integer that is not a size.
  std::optional<int64_t> integerValue() const;

private:
  std::string text;
  std::vector<std::string> words;
};

} // namespace tilescope::frontend::guess
