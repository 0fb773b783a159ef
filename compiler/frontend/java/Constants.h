#pragma once

// The values that a kernel can name outside itself: literals, class literals and static fields.

#include "compiler/launch/Launch.h"
#include "compiler/syntax/java/Tree.h"

#include "llvm/ADT/StringMap.h"

namespace tilescope::frontend::java {

using syntax::java::Kind;
using syntax::java::Node;

struct Constant {
  /// A primitive type, `Class` or `CompareKind`.
  std::string javaType;
  Number number;
  /// The class or the kind of comparison.
  std::string symbol;

  int64_t integer() const;
  double real() const;
  /// As Java prints it.
  std::string text() const;

  friend bool operator==(const Constant &, const Constant &) = default;
};

/// Between dtypes and `float`, `int`, `Float16` and so on. A dtype that Java lacks has no name.
std::optional<DType> dtypeNamed(std::string_view javaType);
std::string_view javaNameOf(DType dtype);
/// What a cast to that primitive type gives.
Constant converted(Number number, DType dtype);

/// Nothing for a string, a character or null. Throws an `Error` for a malformed number.
std::optional<Constant> literalValue(const Node &literal, bool isNegated = false);

class Fields {
public:
  explicit Fields(const Node &file);

  /// The file's field that a name, or a selection from a class, means in the code at that place.
  const Node *find(const Node &reference) const;
  /// Works out an expression as Java would when it loads the class. Nothing if that takes more
  /// than arithmetic on constants.
  std::optional<Constant> evaluate(const Node &expr) const;

private:
  struct Field {
    const Node *owner;
    const Node *node;
  };
  void collect(const Node &owner);
  std::optional<Constant> valueOf(const Node &field) const;

  llvm::StringMap<std::vector<Field>> fields;
  mutable std::map<const Node *, std::optional<Constant>> known;
  mutable int depth = 0;
};

} // namespace tilescope::frontend::java
