#pragma once

#include "views/Results.h"

#include <QAbstractItemModel>

namespace tilescope::views {

/// A syntax tree in one column. Its root is the only top-level row.
class AstModel : public QAbstractItemModel {
  Q_OBJECT

public:
  struct Node {
    /// Without its children.
    AstNode ast;
    int parent = -1;
    int row = 0;
    QList<int> children;
    Mark mark = Mark::None;
    /// The mark of some node below this one.
    Mark markBelow = Mark::None;
  };

  /// Each conversion among `findings` marks the innermost node around it.
  void setTree(const std::optional<AstNode> &root, const QList<Finding> &findings);

  /// Nodes are numbered in source order, parents first.
  int size() const { return int(nodes.size()); }
  const Node &node(int number) const { return nodes[number]; }
  static int numberOf(const QModelIndex &index) { return int(index.internalId()); }
  QModelIndex indexOf(int number) const;
  /// -1 if `span` is outside the tree.
  int innermostAround(const Span &span) const;

  QModelIndex index(int row, int column, const QModelIndex &parent = {}) const override;
  QModelIndex parent(const QModelIndex &child) const override;
  int rowCount(const QModelIndex &parent = {}) const override;
  int columnCount(const QModelIndex & = {}) const override { return 1; }
  QVariant data(const QModelIndex &index, int role) const override;

private:
  void add(const AstNode &ast, int parent);

  std::vector<Node> nodes;
};

} // namespace tilescope::views
