#pragma once

// JSON that can be changed and written back with nothing else changed. `llvm::json` forgets the
// order of keys, and that 1.0 is not 1, which to Triton is another type.

#include <string>
#include <string_view>
#include <vector>

namespace tilescope::launch {

struct JsonTree {
  enum class Kind { Null, Boolean, Number, String, Array, Object };

  Kind kind = Kind::Null;
  /// A string's content, or a number or a boolean as it is written.
  std::string text;
  /// The elements of an array, or the members of an object.
  std::vector<JsonTree> children;
  /// Of a member of an object.
  std::string key;

  /// Throws an `Error` with the line and column if `text` is not JSON.
  static JsonTree parse(std::string_view text);
  /// Short arrays and objects take one line, and the others one line for each child.
  std::string print() const;

  const JsonTree *find(std::string_view name) const;
  JsonTree *find(std::string_view name);
  /// Replaces a member in its place, or adds it at the end.
  JsonTree &set(std::string_view name, JsonTree value);
  void erase(std::string_view name);
};

} // namespace tilescope::launch
