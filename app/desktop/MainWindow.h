#pragma once

#include "app/desktop/RunPresenter.h"
#include "app/desktop/files/Document.h"

#include <QMainWindow>

class QSettings;

namespace tilescope::desktop {

/// Holds the parts of the window, and remembers how the user has set them.
class MainWindow : public QMainWindow {
  Q_OBJECT

public:
  /// `tilec` is the path of the server's program.
  MainWindow(const QString &tilec, QSettings &settings, views::Theme &theme);

  /// Opens `path`. Failing that: the file of last time, or else the first example.
  void start(const QString &path);
  /// Nothing is waiting to be compiled, and neither server is at work.
  bool isIdle() const { return compiler.isIdle() && runner.isIdle(); }

  views::Theme &theme;
  Panes panes;
  LaunchBar *bar;
  StatusBar *status;
  Document document;
  CompileSession compiler;
  RunSession runner;

protected:
  void closeEvent(QCloseEvent *event) override;

private:
  void followDocument();
  void showName();
  void restoreSettings();

  QSettings &settings;
  CompilePresenter compilePresenter;
  RunPresenter runPresenter;
};

/// Gives the application its style, and the theme of last time or the one that suits the desktop.
void setUpLook(views::Theme &theme, const QSettings &settings);

} // namespace tilescope::desktop
