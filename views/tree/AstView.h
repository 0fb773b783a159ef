#pragma once

#include "views/Linking.h"
#include "views/frame/Searchable.h"
#include "views/theme/Theme.h"
#include "views/tree/AstModel.h"

#include <QTreeView>

namespace tilescope::views {

class AstView : public QTreeView, public Searchable, public LinkedView {
  Q_OBJECT

public:
  explicit AstView(const Theme &theme);

  /// Keeps the scroll position and what is unfolded. Blocks of statements start unfolded.
  void setTree(const std::optional<AstNode> &root, const QList<Finding> &findings, int version);
  void setDimmed(bool dimmed);
  bool isDimmed() const { return dimmed; }
  void setPlaceholder(const QString &text);

  void follow(const QList<Span> &spans, Scroll scroll) override;
  Matches search(const Query &query, Step step) override;
  /// Scrolls to the first conversion, or else to the top.
  void revealStart();

signals:
  void picked(const QList<tilescope::views::Span> &spans);

protected:
  void paintEvent(QPaintEvent *event) override;
  void keyPressEvent(QKeyEvent *event) override;

private:
  /// What each node is called from one version of the tree to the next.
  QStringList paths() const;
  void reveal(const QModelIndex &index);
  void pickCurrent();

  const Theme &theme;
  AstModel *tree;
  /// What the user has folded or unfolded, by path.
  QHash<QString, bool> unfolded;
  QStringList nodePaths;
  /// Nodes that are unfolded only to show what is linked.
  QList<int> unfoldedForLink;
  QString placeholder;
  bool dimmed = false;
};

} // namespace tilescope::views
