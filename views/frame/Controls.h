#pragma once

// Small widgets that several panes use.

#include "views/theme/Theme.h"

#include <QLabel>
#include <QTabBar>
#include <QToolButton>

namespace tilescope::views {

QToolButton *iconButton(const Theme &theme, const QString &icon, const QString &toolTip);

/// A label that shows its text as it is, never as markup.
QLabel *plainLabel(const QString &styleName = {});

/// A whole page that holds one message, which can be selected and copied.
QLabel *messagePage();

/// Small tabs that choose what a view shows.
QTabBar *pageTabs(const QStringList &titles);

void setTabShown(QTabBar &tabs, int tab, bool isShown);

/// One line that gives way when there is little room, with an optional icon before it.
class StatusLine : public QWidget {
  Q_OBJECT

public:
  explicit StatusLine(const Theme &theme);

  /// `icon` is `ok`, `error`, `warning` or `note`, or empty for quiet text.
  void set(const QString &text, const QString &icon = {});
  const QString &text() const { return shown; }

  QSize sizeHint() const override;
  QSize minimumSizeHint() const override;

protected:
  void paintEvent(QPaintEvent *event) override;

private:
  int indent() const { return iconName.isEmpty() ? 0 : 22; }

  const Theme &theme;
  QString shown;
  QString iconName;
};

/// Writes `text` in the middle of a view that has nothing else to show.
void paintPlaceholder(QWidget *viewport, const Theme &theme, const QString &text);

/// Fades a view whose content is out of date.
void paintDimmed(QWidget *viewport, const Theme &theme);

} // namespace tilescope::views
