#pragma once

// Java's syntax tree. Every node has the same form: a kind, a piece of text, and children that
// each have a role. The comments below give the text first, and then the roles.

#include "compiler/support/SourceFile.h"
#include "compiler/syntax/Outline.h"

namespace tilescope::syntax::java {

enum class Kind : uint8_t {
  File,
  /// The dotted name, after `static ` for a static import.
  Package,
  Import,
  /// The name; `annotation`, `modifier`, `member`. Interfaces, enums and records too.
  Class,
  /// The name; `annotation`, `modifier`, `type`, `parameter`, `body`.
  Method,
  /// A field, a local or a parameter. The name; `annotation`, `modifier`, `type`, `value`.
  Variable,
  /// The name; `argument`.
  Annotation,
  Modifier,
  /// As written, less annotations and type arguments: `java.util.List`, `int[]`.
  Type,
  /// A member with a syntax error outside any body.
  Broken,

  /// `statement`.
  Block,
  /// `init`, `test`, `update`, `body`.
  For,
  /// `value`.
  ExpressionStatement,
  Return,
  /// Any other statement, by its keyword: `if`, `while`, `try`.
  Statement,

  /// The token.
  Literal,
  Name,
  /// The member's name, which may be `class`; `object`.
  Select,
  /// `function`, `argument`.
  Call,
  /// `type`, `argument`, `member`.
  New,
  /// The operator; `left`, `right`.
  Binary,
  Assign,
  /// The operator, be it before or after; `operand`.
  Unary,
  Postfix,
  Conditional,
  Cast,
  InstanceOf,
  Index,
  ArrayValue,
  Lambda,
  MethodReference,
  Switch,
};

struct Node {
  Kind kind = Kind::File;
  std::string text;
  Span span;
  /// Of the name, in a declaration.
  Span nameSpan;
  std::string_view role;
  std::vector<Node> children;
  /// The levels of nodes under this one.
  int height = 0;
  /// For a member: the first syntax error in it, as an index in `Tree::errors`.
  std::optional<size_t> error;

  /// The first child in that role, or null.
  const Node *child(std::string_view wanted) const;
  std::vector<const Node *> all(std::string_view wanted) const;
  /// The annotation of that name, with or without a package; or null.
  const Node *annotation(std::string_view name) const;
  bool hasModifier(std::string_view word) const;
  /// `Triton.add` for a name and its selections; empty for any other expression.
  std::string dotted() const;
  /// The text after its last dot: `List` for the type `java.util.List`.
  std::string_view simpleName() const;
};

struct Tree {
  Node root;
  std::vector<Diagnostic> errors;
};

/// Java 21. Does not throw. A member with a syntax error hides no other member. Methods may stand
/// outside any class.
Tree parse(const SourceFile &file);

/// Calls `visit` on `node`, then on every node under it.
void walk(const Node &node, llvm::function_ref<void(const Node &)> visit);

OutlineNode outlineOf(const Node &node);

} // namespace tilescope::syntax::java
