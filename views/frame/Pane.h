#pragma once

#include "views/frame/Controls.h"
#include "views/frame/FindBar.h"

#include <QDockWidget>

class QHBoxLayout;

namespace tilescope::views {

/// The strip above a pane: its title, a quiet remark, and buttons at the far end.
class PaneHeader : public QFrame {
public:
  PaneHeader(const Theme &theme, const QString &title);

  void setTitle(const QString &text) { title->setText(text); }
  /// Shows `widget` in place of the title.
  void replaceTitle(QWidget *widget);
  StatusLine *remark() const { return remarkLine; }
  /// Buttons fill the strip from its far end.
  void addButton(QWidget *button);

  QSize sizeHint() const override;
  QSize minimumSizeHint() const override { return {80, sizeHint().height()}; }

private:
  QHBoxLayout *row;
  QLabel *title;
  StatusLine *remarkLine;
};

/// A view that can be docked, moved and closed.
class Pane : public QDockWidget {
  Q_OBJECT

public:
  /// `id` names the pane in the saved arrangement.
  Pane(const Theme &theme, const QString &id, const QString &title, QWidget *view);

  PaneHeader *header() const { return strip; }
  void makeSearchable(Searchable *target);

private:
  const Theme &theme;
  QWidget *view;
  PaneHeader *strip;
};

/// A message that stays until the user closes it.
class Banner : public QFrame {
  Q_OBJECT

public:
  explicit Banner(const Theme &theme);

  void tell(const QString &message);
  QString message() const { return isHidden() ? QString() : label->text(); }

private:
  QLabel *label;
};

/// A widget that holds `parts` one above the other, edge to edge.
QWidget *stacked(std::initializer_list<QWidget *> parts);

} // namespace tilescope::views
