#pragma once

#include "app/desktop/LaunchBar.h"
#include "app/desktop/Linker.h"
#include "app/desktop/StatusBar.h"
#include "app/desktop/sessions/CompileSession.h"

#include <QSet>

namespace tilescope::desktop {

/// Puts what a compile gives into the panes, and passes the user's choices back.
class CompilePresenter : public QObject {
public:
  CompilePresenter(CompileSession &session, Panes &panes, LaunchBar &bar, StatusBar &status);

  /// Lists what a run, a timing or an export found, until the next change.
  void setTaskFindings(const QList<views::Finding> &findings);

private:
  void clearPanes();
  void showAnalysis(const views::Analysis &analysis);
  void showArguments();
  void showStage(const views::Stage &stage);
  void showResult(const views::CompileResult &result, qint64 milliseconds);
  void showFindings();
  void dimStagesNotReached();
  void setPlaceholders(const QString &text);
  void chooseKernel(const QString &name);
  void chooseKernelAtCaret();
  void revealKernel();

  CompileSession &session;
  Panes &panes;
  LaunchBar &bar;
  StatusBar &status;
  Linker linker;

  views::Analysis latest;
  /// The version of the text that `latest` is about.
  int analysedVersion = 0;
  QList<views::Finding> compileFindings;
  QList<views::Finding> taskFindings;
  /// The stages that the current compile has given.
  QSet<QString> reached;
  bool hasGoodAst = false;
  /// The editor is to show the kernel once it is known.
  bool revealsKernel = true;
};

} // namespace tilescope::desktop
