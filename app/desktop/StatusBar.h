#pragma once

#include "views/frame/Controls.h"

#include <QStatusBar>
#include <QTimer>

namespace tilescope::desktop {

/// How the last compile went, and what is going on now.
class StatusBar : public QStatusBar {
  Q_OBJECT

public:
  explicit StatusBar(const views::Theme &theme);

  /// Progress shows only once a compile has taken long enough to be noticed.
  void setCompiling(bool compiling);
  /// A run, a timing or an export is under way.
  void setTask(const QString &description);
  /// It is over, and `outcome` stays until the next one.
  void endTask(const QString &outcome = {}, const QString &icon = {});
  /// Says something in the place of the last outcome.
  void tell(const QString &message, const QString &icon = {}) { taskStatus->set(message, icon); }
  void setCaret(int line, int column);

  views::StatusLine *compileStatus;
  views::StatusLine *taskStatus;
  /// How the kernel compares with the pinned version.
  views::StatusLine *pinStatus;
  QAction *cancel;

private:
  void showProgress();

  QWidget *progress;
  QLabel *caret;
  QTimer slowCompile;
  bool isCompileSlow = false;
  bool hasTask = false;
};

} // namespace tilescope::desktop
