#pragma once

// The tree seen generically: for walking it, for the AST pane and for `--emit ast`.

#include "compiler/support/StageText.h"
#include "compiler/syntax/Ast.h"

#include "llvm/ADT/STLFunctionalExtras.h"

#include <string>

namespace tilescope::syntax {

/// Calls `visit` on each direct child of `node`, with the name of the field that holds it.
void forEachChild(const Node &node,
                  llvm::function_ref<void(std::string_view role, const Node &child)> visit);

/// Calls `visit` on `node`, then on every node under it.
void walk(const Node &node, llvm::function_ref<void(const Node &)> visit);

/// Whether the node is a statement, or a part of one that has a block.
bool holdsStatements(const Node &node);

/// Whether a decorator is spelt `name`, `module.name` or a call of either.
bool hasDecorator(const FunctionDef &function, std::string_view name);

struct OutlineNode {
  /// The parent's field that holds this node: `body`, `left`.
  std::string_view role;
  /// `BinOp`, `Name`.
  std::string_view kind;
  /// What the node holds besides children: `+`, `offsets`, `1024`. One line; may be empty.
  std::string detail;
  Span span;
  std::vector<OutlineNode> children;
};

OutlineNode outlineOf(const Node &node);
/// A `Module` that holds the tree's statements.
OutlineNode outlineOf(const Tree &tree);

/// One line to a node, indented by depth: `left: Name offsets [4:9-4:16]`.
StageText print(const OutlineNode &root);

} // namespace tilescope::syntax
