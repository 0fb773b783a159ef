#pragma once

#include "app/desktop/FindingsPresenter.h"
#include "app/desktop/LaunchBar.h"
#include "app/desktop/sessions/RunSession.h"

namespace tilescope::desktop {

/// Run, Time and Export, from their buttons to their tabs.
class RunPresenter : public QObject {
public:
  RunPresenter(RunSession &session, const CompileSession &compiler, FindingsPresenter &findings,
               Panes &panes, LaunchBar &bar, StatusBar &status);

private:
  void listenToSession();
  void run();
  void time();
  void exportKernel(const QString &format);
  void begin(const QString &description);
  void end(const views::Outcome &outcome);
  void showExported(const views::ExportResult &result);
  void showCancelled(RunSession::Task task);
  void clearReports();
  void enableButtons();
  /// Empty if the chosen device can give one.
  QString whyNoGpuTime() const;

  RunSession &session;
  const CompileSession &compiler;
  FindingsPresenter &findings;
  Panes &panes;
  LaunchBar &bar;
  StatusBar &status;
  QString exportFolder;
  /// Nothing has changed since the task began.
  bool isCurrent = false;
};

} // namespace tilescope::desktop
