#include "app/desktop/RunPresenter.h"

#include "views/Wording.h"
#include "views/reports/CompareDialog.h"

#include <QFileDialog>
#include <QMenu>

namespace tilescope::desktop {
namespace {

using namespace views;

QString sourceFolder(const CompileSession &compiler) {
  return QFileInfo(QUrl(compiler.job().source.uri).toLocalFile()).path();
}

} // namespace

RunPresenter::RunPresenter(RunSession &session, const CompileSession &compiler,
                           FindingsPresenter &findings, Panes &panes, LaunchBar &bar,
                           StatusBar &status)
    : session(session), compiler(compiler), findings(findings), panes(panes), bar(bar),
      status(status) {
  connect(bar.run, &QAction::triggered, this, &RunPresenter::run);
  connect(bar.exportCubin, &QAction::triggered, this, [this] { exportKernel("cubin"); });
  connect(bar.exportPtx, &QAction::triggered, this, [this] { exportKernel("ptx"); });
  for (auto [title, format] : {std::pair("&Fatbin…", "fatbin"),
                               {"C &Wrapper…", "c"},
                               {"P&ython Wrapper…", "python"},
                               {"&Report as HTML…", "html"}})
    bar.exportMenu->menu()->addAction(title, this, [this, format] { exportKernel(format); });
  connect(status.cancel, &QAction::triggered, &session, &RunSession::cancel);
  ResultsView *results = panes.results;
  connect(results->values(), &ValuesModel::pageWanted, this,
          [&session, results](const QString &array, qint64 offset, int count) {
            session.fetchValues(array, results->aspectInView(), offset, count);
          });
  connect(results, &ResultsView::pictureWanted, this, [&session, results] {
    session.fetchPicture(results->arrayInView(), results->aspectInView());
  });
  connect(results, &ResultsView::subjectChanged, &session, &RunSession::dropFetches);
  connect(results, &ResultsView::comparisonWanted, this, &RunPresenter::compare);
  connect(&compiler, &CompileSession::subjectChanged, this, [results] {
    results->showMessage("Run (F5) shows what the kernel leaves in its arrays.");
  });
  connect(&compiler, &CompileSession::inputChanged, this, [this] {
    isCurrent = false;
    this->panes.results->setOutdated();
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
  connect(&session, &RunSession::compared, this, [this](const Comparisons &comparisons) {
    status.endTask();
    panes.results->setComparisons(comparisons);
  });
  connect(&session, &RunSession::pictureFetched, panes.results, &ResultsView::setPicture);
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
  QString description = "Running on " + bar.device().title() + "…";
  begin(description);
  panes.results->showMessage(description);
  panes.showTab(Tab::Results);
  session.run(compiler.job(), bar.device());
}

void RunPresenter::compare() {
  std::optional<Expectation> expectation =
      askForExpectation(bar.window(), panes.results->arrayInView(), lastExpectation);
  if (!expectation || session.task() != RunSession::Task::None)
    return;
  lastExpectation = *expectation;
  // A path starts beside the source, as those of the arguments do.
  expectation->source = QDir(sourceFolder(compiler)).absoluteFilePath(expectation->source);
  status.setTask("Comparing…");
  session.compare(*expectation);
}

void RunPresenter::exportKernel(const QString &format) {
  QString folder = QFileDialog::getExistingDirectory(bar.window(), "Export to Folder",
                                                     exportFolder.isEmpty() ? sourceFolder(compiler)
                                                                            : exportFolder);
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
}

} // namespace tilescope::desktop
