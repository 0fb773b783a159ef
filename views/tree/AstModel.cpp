#include "views/tree/AstModel.h"

#include "views/Wording.h"

namespace tilescope::views {
namespace {

/// What a node is about, such as the name that it assigns or calls, so that it reads well folded.
QString subjectOf(const AstNode &node) {
  static const QStringList ledByFirstChild{"Assign", "AnnAssign", "AugAssign",
                                           "For",    "Call",      "ExprStmt"};
  if (node.children.empty())
    return node.detail;
  if (node.kind == "Attribute")
    return subjectOf(node.children.front()) + '.' + node.detail;
  if (node.kind == "Tuple") {
    QStringList parts;
    for (const AstNode &child : node.children)
      parts << (child.children.empty() ? child.detail : "…");
    return parts.join(", ");
  }
  if (ledByFirstChild.contains(node.kind))
    return subjectOf(node.children.front()) + ' ' + node.detail;
  return node.detail;
}

QString typeOf(const AstNode &node) {
  return node.kind.endsWith("Assign") && !node.children.empty() ? node.children.front().type
                                                                : node.type;
}

} // namespace

void AstModel::setTree(const std::optional<AstNode> &root, const QList<Finding> &findings) {
  beginResetModel();
  nodes.clear();
  if (root)
    add(*root, -1);
  for (const Finding &finding : findings) {
    int number = finding.mark == Mark::None ? -1 : innermostAround(finding.span);
    if (number < 0)
      continue;
    nodes[number].mark = finding.mark;
    while ((number = nodes[number].parent) >= 0)
      nodes[number].markBelow = finding.mark;
  }
  endResetModel();
}

void AstModel::add(const AstNode &ast, int parent) {
  int number = size();
  nodes.push_back(
      {{ast.kind, subjectOf(ast).simplified(), ast.field, typeOf(ast), ast.span}, parent});
  if (parent >= 0) {
    nodes[number].row = int(nodes[parent].children.size());
    nodes[parent].children << number;
  }
  for (const AstNode &child : ast.children)
    add(child, number);
}

int AstModel::innermostAround(const Span &span) const {
  int found = -1;
  for (int number = 0; number < size() && span.valid(); ++number) {
    const Span &own = nodes[number].ast.span;
    if (own.contains(span) && (found < 0 || nodes[found].ast.span.contains(own)))
      found = number;
  }
  return found;
}

QModelIndex AstModel::indexOf(int number) const {
  return number < 0 ? QModelIndex() : createIndex(nodes[number].row, 0, quintptr(number));
}

QModelIndex AstModel::index(int row, int column, const QModelIndex &parent) const {
  if (!hasIndex(row, column, parent))
    return {};
  return indexOf(parent.isValid() ? node(numberOf(parent)).children[row] : 0);
}

QModelIndex AstModel::parent(const QModelIndex &child) const {
  return child.isValid() ? indexOf(node(numberOf(child)).parent) : QModelIndex();
}

int AstModel::rowCount(const QModelIndex &parent) const {
  return parent.isValid() ? int(node(numberOf(parent)).children.size()) : std::min(size(), 1);
}

QVariant AstModel::data(const QModelIndex &index, int role) const {
  if (!index.isValid())
    return {};
  const AstNode &ast = node(numberOf(index)).ast;
  QString text = (ast.kind + ' ' + ast.detail + ' ' + ast.type).simplified();
  if (role == Qt::DisplayRole)
    return text;
  if (role == Qt::ToolTipRole)
    return plainToolTip(QString("%1%2\nline %3")
                            .arg(ast.field.isEmpty() ? "" : ast.field + ": ", text,
                                 QString::number(ast.span.begin.line)));
  return {};
}

} // namespace tilescope::views
