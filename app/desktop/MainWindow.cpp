#include "app/desktop/MainWindow.h"

#include "app/desktop/Menus.h"
#include "app/desktop/files/Examples.h"

#include <QApplication>
#include <QCloseEvent>
#include <QDir>
#include <QScreen>
#include <QSettings>

namespace tilescope::desktop {

void setUpLook(views::Theme &theme, const QSettings &settings) {
  bool isDesktopDark = QApplication::palette().window().color().lightness() < 128;
  QApplication::setStyle("Fusion");
  QApplication::setWindowIcon(QIcon(":/icons/tilescope.svg"));
  theme.load(settings.value("theme", isDesktopDark ? "dark" : "light").toString());
  theme.setCodeSize(settings.value("codeSize", views::Theme::defaultCodeSize).toInt());
}

MainWindow::MainWindow(const QString &tilec, QSettings &settings, views::Theme &theme)
    : theme(theme), panes(*this, theme), bar(new LaunchBar(theme)), status(new StatusBar(theme)),
      document(*panes.editor), compiler(tilec, [this] { return document.source(); }), runner(tilec),
      settings(settings), compilePresenter(compiler, panes, *bar, *status),
      runPresenter(runner, compiler, compilePresenter, panes, *bar, *status) {
  addToolBar(bar);
  setStatusBar(status);
  restoreSettings();
  addMenus(*this);
  followDocument();
  connect(panes.editor, &QsciScintilla::cursorPositionChanged, status,
          [this](int line, int index) { status->setCaret(line + 1, index + 1); });
  panes.editor->setFocus();
}

void MainWindow::followDocument() {
  connect(&document, &Document::replaced, &compiler, &CompileSession::documentReplaced);
  connect(&document, &Document::replaced, panes.banner, &QWidget::hide);
  connect(&document, &Document::moved, &compiler, &CompileSession::documentMoved);
  connect(&document, &Document::failed, panes.banner, &views::Banner::tell);
  connect(&document, &Document::replaced, this, &MainWindow::showName);
  connect(&document, &Document::moved, this, &MainWindow::showName);
  connect(panes.editor, &QsciScintilla::modificationChanged, this, &MainWindow::showName);
}

void MainWindow::showName() {
  bool isModified = panes.editor->isModified();
  setWindowTitle(document.name() + "[*] — Tilescope");
  setWindowModified(isModified);
  panes.editorHeader->setTitle(document.name() + (isModified ? " •" : ""));
  panes.editorHeader->remark()->set(document.path().isEmpty() ? "not saved"
                                                              : QFileInfo(document.path()).path());
}

void MainWindow::start(const QString &path) {
  if (QString last = settings.value("file").toString(); path.isEmpty() && QFile::exists(last))
    document.open(last);
  else if (!path.isEmpty())
    document.open(path);
  if (!document.path().isEmpty())
    return;

  QString problem = panes.banner->message();
  Example first = examples().value(0);
  document.openUntitled(first.fileName, first.text);
  if (!problem.isEmpty())
    panes.banner->tell(problem);
}

void MainWindow::restoreSettings() {
  if (!restoreGeometry(settings.value("geometry").toByteArray()))
    resize(QSize(1440, 900).boundedTo(screen()->availableSize()));
  panes.arrange();
  restoreState(settings.value("panes").toByteArray());
  if (settings.value("wrap").toBool())
    panes.editor->setWrapMode(QsciScintilla::WrapWord);
}

void MainWindow::closeEvent(QCloseEvent *event) {
  event->setAccepted(document.mayClose());
  if (!event->isAccepted())
    return;
  settings.setValue("geometry", saveGeometry());
  settings.setValue("panes", saveState());
  settings.setValue("theme", theme.name());
  settings.setValue("codeSize", theme.codeSize());
  settings.setValue("wrap", panes.editor->wrapMode() != QsciScintilla::WrapNone);
  settings.setValue("file", document.path());
}

} // namespace tilescope::desktop
