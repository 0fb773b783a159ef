#include "app/desktop/RunPresenter.h"

#include "views/Wording.h"

#include <QFileDialog>

namespace tilescope::desktop {

using namespace views;

RunPresenter::RunPresenter(RunSession &session, const CompileSession &compiler,
                           FindingsPresenter &findings, Panes &panes, LaunchBar &bar,
                           StatusBar &status)
    : session(session), compiler(compiler), findings(findings), panes(panes), bar(bar),
      status(status) {
  connect(bar.run, &QAction::triggered, this, &RunPresenter::run);
  connect(bar.time, &QAction::triggered, this, &RunPresenter::time);
  connect(bar.exportCubin, &QAction::triggered, this, [this] { exportKernel("cubin"); });
  connect(bar.exportPtx, &QAction::triggered, this, [this] { exportKernel("ptx"); });
  connect(status.cancel, &QAction::triggered, &session, &RunSession::cancel);
  connect(panes.results->values(), &ValuesModel::pageWanted, &session, &RunSession::fetchValues);
  connect(&compiler, &CompileSession::subjectChanged, this, &RunPresenter::clearReports);
  connect(&compiler, &CompileSession::inputChanged, this, [this] {
    isCurrent = false;
    this->panes.results->setOutdated();
    this->panes.timing->setOutdated();
    if (this->session.task() == RunSession::Task::None)
      this->status.endTask();
  });
  listenToSession();
  enableButtons();
  session.findDevices();
}

void RunPresenter::listenToSession() {
  connect(&session, &RunSession::devicesFound, this, [this](const Machine &machine) {
    bar.setMachine(machine);
    clearReports();
    enableButtons();
  });
  connect(&session, &RunSession::taskChanged, this, &RunPresenter::enableButtons);
  connect(&session, &RunSession::progressed, &status, &StatusBar::setTask);
  connect(&session, &RunSession::ran, this, [this](const RunResult &result, const Device &device) {
    panes.results->setResult(result, device);
    if (!isCurrent)
      panes.results->setOutdated();
    end(result);
  });
  connect(&session, &RunSession::timed, this, [this](const TimeResult &result, const Device &gpu) {
    panes.timing->setResult(result, gpu);
    if (!isCurrent)
      panes.timing->setOutdated();
    end(result);
  });
  connect(&session, &RunSession::exported, this, &RunPresenter::showExported);
  connect(&session, &RunSession::cancelled, this, &RunPresenter::showCancelled);
  connect(&session, &RunSession::valuesFetched, panes.results->values(), &ValuesModel::setPage);
  connect(&session, &RunSession::arraysLost, this, [this] {
    panes.results->showMessage("The arrays went with the process that held them. Run again.");
  });
  connect(&session, &RunSession::troubled, panes.banner, &Banner::tell);
}

void RunPresenter::enableButtons() {
  bool isFree = session.task() == RunSession::Task::None && !bar.machine().devices.isEmpty();
  for (QAction *action : {bar.run, bar.time, bar.exportMenu, bar.exportCubin, bar.exportPtx})
    action->setEnabled(isFree);
}

QString RunPresenter::whyNoGpuTime() const {
  if (bar.device().isGpu() || bar.machine().devices.isEmpty())
    return {};
  QString reason = bar.machine().devices.first().isGpu()
                       ? "There is no GPU time, since the device is the CPU interpreter. Choose a "
                         "GPU as the device."
                       : "There is no GPU time: " + bar.machine().whyNoGpu + '.';
  return reason + "\n\nThe interpreter's speed says nothing about a GPU's.";
}

void RunPresenter::clearReports() {
  QString noTime = whyNoGpuTime();
  panes.results->showMessage("Run (F5) shows what the kernel leaves in its arrays.");
  panes.timing->showMessage(noTime.isEmpty() ? "Time (F6) measures the kernel on the GPU."
                                             : noTime);
}

void RunPresenter::begin(const QString &description) {
  panes.arguments->finishEditing();
  isCurrent = true;
  findings.setTaskFindings({});
  status.setTask(description);
}

void RunPresenter::end(const Outcome &outcome) {
  status.endTask();
  if (isCurrent)
    findings.setTaskFindings(outcome.findings);
}

void RunPresenter::run() {
  QString description = "Running on " + bar.device().name + "…";
  begin(description);
  panes.results->showMessage(description);
  panes.showTab(Tab::Results);
  session.run(compiler.job(), bar.device());
}

void RunPresenter::time() {
  panes.showTab(Tab::Timing);
  if (QString reason = whyNoGpuTime(); !reason.isEmpty())
    return panes.timing->showMessage(reason);
  QString description = "Timing on " + bar.device().name + "…";
  begin(description);
  panes.timing->showMessage(description);
  session.time(compiler.job(), bar.device());
}

void RunPresenter::exportKernel(const QString &format) {
  QString beside = QFileInfo(QUrl(compiler.job().source.uri).toLocalFile()).path();
  QString folder = QFileDialog::getExistingDirectory(
      bar.window(), "Export to Folder", exportFolder.isEmpty() ? beside : exportFolder);
  if (folder.isEmpty())
    return;
  exportFolder = folder;
  begin("Exporting…");
  session.exportKernel(compiler.job(), format, folder);
}

void RunPresenter::showExported(const ExportResult &result) {
  end(result);
  if (!result.ok)
    return panes.banner->tell("The export failed. " + firstProblem(result.findings));
  QStringList names;
  for (const QString &file : result.files)
    names << QFileInfo(file).fileName();
  status.endTask("Exported " + names.join(", ") + " to " + exportFolder, "ok");
}

void RunPresenter::showCancelled(RunSession::Task task) {
  status.endTask("Cancelled");
  if (task == RunSession::Task::Run)
    panes.results->showMessage("The run was cancelled.");
  else if (task == RunSession::Task::Time)
    panes.timing->showMessage("The timing was cancelled.");
}

} // namespace tilescope::desktop
