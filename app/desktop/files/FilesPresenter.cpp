#include "app/desktop/files/FilesPresenter.h"

#include <QApplication>
#include <QDir>
#include <QDropEvent>
#include <QMenu>
#include <QMimeData>
#include <QSettings>
#include <QTabBar>

namespace tilescope::desktop {
namespace {

constexpr int mostRecentFiles = 12;

QString withoutMnemonics(QString text) { return text.replace('&', "&&"); }

QStringList filesIn(const QMimeData &data) {
  QStringList paths;
  for (const QUrl &url : data.urls())
    if (url.isLocalFile())
      paths << url.toLocalFile();
  return paths;
}

} // namespace

FilesPresenter::FilesPresenter(Documents &documents, Panes &panes, const views::Theme &theme,
                               QSettings &settings)
    : documents(documents), panes(panes), theme(theme), settings(settings) {
  connect(&documents, &Documents::listChanged, this, &FilesPresenter::showTabs);
  connect(&documents, &Documents::switched, panes.banner, &QWidget::hide);
  connect(&documents, &Documents::failed, panes.banner, &views::Banner::tell);
  connect(&documents, &Documents::conflicted, this, [&] {
    panes.banner->offer("Another program has changed " + documents.name() +
                            ", and you have changes that are not saved.",
                        "Take Its Version", [&] { documents.reload(); });
  });
  connect(&documents, &Documents::visited, this, [&](const QString &path) {
    QStringList recent = settings.value("recent").toStringList();
    recent.removeAll(path);
    settings.setValue("recent", (QStringList{path} + recent).mid(0, mostRecentFiles));
  });
  connect(panes.fileTabs, &QTabBar::currentChanged, &documents, &Documents::show);
  connect(panes.fileTabs, &QTabBar::tabMoved, &documents, &Documents::move);

  panes.editor->window()->setAcceptDrops(true);
  panes.editor->window()->installEventFilter(this);
  for (auto *view : panes.editor->window()->findChildren<views::CodeView *>())
    view->viewport()->installEventFilter(this);
}

void FilesPresenter::showTabs() {
  QTabBar &tabs = *panes.fileTabs;
  QSignalBlocker notByTheUser(tabs);
  const QList<Document> &all = documents.all();
  while (tabs.count() > all.size())
    tabs.removeTab(tabs.count() - 1);
  while (tabs.count() < all.size()) {
    QToolButton *close = views::iconButton(theme, "close", "Close (Ctrl+W)");
    close->setFixedSize(18, 18);
    tabs.setTabButton(tabs.addTab({}), QTabBar::RightSide, close);
    connect(close, &QToolButton::clicked, this,
            [this, &tabs, close] { documents.close(tabs.tabAt(close->geometry().center())); });
  }
  for (int i = 0; i < all.size(); ++i) {
    tabs.setTabText(i, withoutMnemonics(all[i].name) + (documents.isModified(i) ? " •" : ""));
    tabs.setTabToolTip(i, all[i].path.isEmpty() ? "It has no file yet." : all[i].path);
  }
  tabs.setCurrentIndex(documents.currentIndex());

  QWidget &window = *panes.editor->window();
  window.setWindowTitle(documents.name() + "[*] — Tilescope");
  window.setWindowModified(panes.editor->isModified());
}

void FilesPresenter::keepRecentFilesIn(QMenu *menu) {
  connect(menu, &QMenu::aboutToShow, this, [this, menu] {
    menu->clear();
    for (const QString &path : settings.value("recent").toStringList()) {
      QString home = QDir::homePath() + '/';
      QString shown = path.startsWith(home) ? "~/" + path.sliced(home.size()) : path;
      menu->addAction(withoutMnemonics(shown), this, [this, path] { documents.open(path); });
    }
    if (menu->isEmpty())
      menu->addAction("None yet")->setEnabled(false);
  });
}

void FilesPresenter::restore() {
  QStringList paths = settings.value("files").toStringList();
  paths << settings.value("file").toString();
  for (const QString &path : paths)
    if (QFile::exists(path))
      documents.open(path);
}

void FilesPresenter::remember() {
  QStringList paths;
  for (const Document &document : documents.all())
    if (!document.path.isEmpty())
      paths << document.path;
  settings.setValue("files", paths);
  settings.setValue("file", documents.path());
}

bool FilesPresenter::eventFilter(QObject *, QEvent *event) {
  QEvent::Type type = event->type();
  if (type != QEvent::DragEnter && type != QEvent::DragMove && type != QEvent::Drop)
    return false;
  auto *drop = static_cast<QDropEvent *>(event);
  QStringList paths = filesIn(*drop->mimeData());
  if (paths.isEmpty())
    return false;
  // A file manager deletes what it is told was moved.
  drop->setDropAction(Qt::CopyAction);
  drop->accept();
  if (type == QEvent::Drop)
    for (const QString &path : paths)
      documents.open(path);
  return true;
}

} // namespace tilescope::desktop
