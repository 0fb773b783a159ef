#include "compiler/syntax/java/Tree.h"

namespace tilescope::syntax::java {
namespace {

std::string_view nameOf(Kind kind) {
  // In the order of the enumeration.
  static constexpr std::string_view names[] = {"File",
                                               "Package",
                                               "Import",
                                               "Class",
                                               "Method",
                                               "Variable",
                                               "Annotation",
                                               "Modifier",
                                               "Type",
                                               "Broken",
                                               "Block",
                                               "For",
                                               "ExpressionStatement",
                                               "Return",
                                               "Statement",
                                               "Literal",
                                               "Name",
                                               "Select",
                                               "Call",
                                               "New",
                                               "Binary",
                                               "Assign",
                                               "Unary",
                                               "Postfix",
                                               "Conditional",
                                               "Cast",
                                               "InstanceOf",
                                               "Index",
                                               "ArrayValue",
                                               "Lambda",
                                               "MethodReference",
                                               "Switch"};
  static_assert(std::size(names) == static_cast<size_t>(Kind::Switch) + 1);
  return names[static_cast<size_t>(kind)];
}

} // namespace

const Node *Node::child(std::string_view wanted) const {
  auto found = std::ranges::find(children, wanted, &Node::role);
  return found == children.end() ? nullptr : &*found;
}

std::vector<const Node *> Node::all(std::string_view wanted) const {
  std::vector<const Node *> found;
  for (const Node &each : children)
    if (each.role == wanted)
      found.push_back(&each);
  return found;
}

const Node *Node::annotation(std::string_view name) const {
  for (const Node &each : children)
    if (each.kind == Kind::Annotation && each.simpleName() == name)
      return &each;
  return nullptr;
}

bool Node::hasModifier(std::string_view word) const {
  return llvm::any_of(
      children, [&](const Node &each) { return each.kind == Kind::Modifier && each.text == word; });
}

std::string Node::dotted() const {
  if (kind != Kind::Select)
    return kind == Kind::Name || kind == Kind::Type ? text : "";
  std::string object = children.front().dotted();
  return object.empty() ? object : object + "." + text;
}

std::string_view Node::simpleName() const {
  return std::string_view(text).substr(text.rfind('.') + 1);
}

void walk(const Node &node, llvm::function_ref<void(const Node &)> visit) {
  visit(node);
  for (const Node &child : node.children)
    walk(child, visit);
}

OutlineNode outlineOf(const Node &node) {
  llvm::StringRef line =
      llvm::StringRef(node.text).take_until([](char c) { return c == '\n' || c == '\r'; });
  OutlineNode outline{node.role, nameOf(node.kind),
                      line.str() + (line.size() < node.text.size() ? "..." : ""), node.span};
  for (const Node &child : node.children)
    outline.children.push_back(outlineOf(child));
  return outline;
}

} // namespace tilescope::syntax::java
