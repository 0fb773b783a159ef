#include "app/desktop/files/Documents.h"

#include <QFileDialog>
#include <QMessageBox>
#include <QPushButton>

namespace tilescope::desktop {
namespace {

constexpr const char *fileKinds = "Kernels (*.py *.java);;All files (*)";

void setPath(Document &document, const QString &path) {
  QFileInfo file(path);
  document.path = file.absoluteFilePath();
  document.name = file.fileName();
  document.fileTime = file.lastModified();
}

} // namespace

Documents::Documents(views::SourceEditor &editor) : editor(editor) {
  settling.setSingleShot(true);
  settling.setInterval(100);
  connect(&watcher, &QFileSystemWatcher::fileChanged, &settling, qOverload<>(&QTimer::start));
  connect(&watcher, &QFileSystemWatcher::directoryChanged, &settling, qOverload<>(&QTimer::start));
  connect(&settling, &QTimer::timeout, this, &Documents::lookAtFiles);
  connect(&editor, &QsciScintilla::modificationChanged, this, &Documents::listChanged);
}

bool Documents::isModified(int index) const {
  return index == shown ? editor.isModified() : documents[index].wasModified;
}

protocol::Source Documents::source() const {
  QString uri = path().isEmpty() ? "untitled:" + name()
                                 : QUrl::fromLocalFile(path()).toString(QUrl::FullyEncoded);
  return {uri, editor.version(), editor.contents()};
}

void Documents::park() {
  if (shown < 0)
    return;
  current().buffer = editor.buffer();
  current().wasModified = editor.isModified();
}

void Documents::announce() {
  watch();
  launchesTime = QFileInfo(launchFileOf(path())).lastModified();
  reportedTime = {};
  emit switched(current().id);
  emit listChanged();
}

void Documents::show(int index) {
  if (index == shown || index < 0 || index >= documents.size())
    return;
  park();
  shown = index;
  editor.showBuffer(current().buffer);
  announce();
  lookAtFiles();
}

void Documents::move(int from, int to) {
  int id = current().id;
  documents.move(from, to);
  shown = int(std::ranges::find(documents, id, &Document::id) - documents.begin());
}

void Documents::add(Document document, const QString &text) {
  int spare = shown >= 0 && path().isEmpty() && !editor.isModified() ? shown : -1;
  park();
  document.id = ++lastId;
  documents.insert(++shown, document);
  editor.load(text);
  editor.setJava(document.name.endsWith(".java"));
  announce();
  if (spare >= 0)
    remove(spare);
}

void Documents::remove(int index) {
  int id = documents.takeAt(index).id;
  shown -= index < shown;
  emit closed(id);
  emit listChanged();
}

bool Documents::open(const QString &path) {
  auto same = std::ranges::find_if(documents, [&](const Document &document) {
    return !document.path.isEmpty() && QFileInfo(document.path) == QFileInfo(path);
  });
  if (same != documents.end() && QFile::exists(path)) {
    show(int(same - documents.begin()));
    return true;
  }
  TextFile file = readTextFile(path);
  if (!file.error.isEmpty()) {
    emit failed("Cannot open " + path + ": " + file.error + '.');
    return false;
  }
  Document document{.encoding = file.encoding};
  setPath(document, path);
  add(document, file.text);
  emit visited(document.path);
  return true;
}

bool Documents::chooseAndOpen() {
  QStringList paths = QFileDialog::getOpenFileNames(
      editor.window(), "Open", path().isEmpty() ? QString() : QFileInfo(path()).path(), fileKinds);
  return !paths.isEmpty() &&
         std::ranges::all_of(paths, [this](const QString &path) { return open(path); });
}

void Documents::openUntitled(const QString &name, const QString &text) {
  auto isTaken = [this](const QString &wanted) {
    for (int i = 0; i < documents.size(); ++i)
      if (documents[i].path.isEmpty() && documents[i].name == wanted &&
          (i != shown || isModified(i)))
        return true;
    return false;
  };
  QString unused = name;
  for (int number = 2; isTaken(unused); ++number)
    unused =
        QFileInfo(name).completeBaseName() + QString("_%1.").arg(number) + QFileInfo(name).suffix();
  add({.name = unused}, text);
}

bool Documents::close(int index) {
  if (!mayClose(index))
    return false;
  int id = documents[index].id;
  if (documents.size() == 1)
    add({.name = "untitled.py"}, {});
  else if (index == shown)
    show(index + 1 < documents.size() ? index + 1 : index - 1);
  if (auto left = std::ranges::find(documents, id, &Document::id); left != documents.end())
    remove(int(left - documents.begin()));
  return true;
}

bool Documents::save() {
  if (path().isEmpty())
    return saveAs();
  QFileInfo file(path());
  if (file.exists() && file.lastModified() != current().fileTime &&
      !confirm("Another program has changed " + name() + ". Replace its changes with yours?",
               "Replace"))
    return false;
  return writeTo(path());
}

bool Documents::saveAs() {
  QString chosen = QFileDialog::getSaveFileName(editor.window(), "Save As",
                                                path().isEmpty() ? name() : path(), fileKinds);
  if (chosen.isEmpty() || !writeTo(chosen))
    return false;
  watch();
  emit moved();
  emit listChanged();
  emit visited(path());
  return true;
}

bool Documents::writeTo(const QString &path) {
  QString text = editor.contents();
  bool fits = current().encoding.canHold(text);
  if (!fits && !confirm("The text has characters that " + current().encoding.name + " cannot hold.",
                        "Save as UTF-8"))
    return false;
  Encoding used = fits ? current().encoding : Encoding();
  if (QString error = writeTextFile(path, text, used); !error.isEmpty()) {
    emit failed("Cannot save " + path + ": " + error + ". Your text is still here.");
    return false;
  }
  current().encoding = used;
  setPath(current(), path);
  editor.setModified(false);
  return true;
}

bool Documents::confirm(const QString &question, const QString &yes) {
  QMessageBox box(QMessageBox::Warning, "Save", question, QMessageBox::Save | QMessageBox::Cancel,
                  editor.window());
  box.setTextFormat(Qt::PlainText);
  box.button(QMessageBox::Save)->setText(yes);
  box.setDefaultButton(QMessageBox::Cancel);
  return box.exec() == QMessageBox::Save;
}

bool Documents::mayClose(int index) {
  if (!isModified(index))
    return true;
  show(index);
  QMessageBox box(QMessageBox::Question, "Unsaved Changes", "Save the changes to " + name() + '?',
                  QMessageBox::Save | QMessageBox::Discard | QMessageBox::Cancel, editor.window());
  box.setTextFormat(Qt::PlainText);
  box.setDefaultButton(QMessageBox::Save);
  int answer = box.exec();
  return answer == QMessageBox::Discard || (answer == QMessageBox::Save && save());
}

bool Documents::mayCloseAll() {
  for (int index = 0; index < documents.size(); ++index)
    if (!mayClose(index))
      return false;
  return true;
}

void Documents::watch() {
  if (QStringList watched = watcher.files() + watcher.directories(); !watched.isEmpty())
    watcher.removePaths(watched);
  if (path().isEmpty())
    return;
  // Many editors save by renaming, which only the folder's watch outlasts.
  for (const QString &file : {path(), launchFileOf(path()), QFileInfo(path()).path()})
    if (QFileInfo(file).isReadable())
      watcher.addPath(file);
}

void Documents::lookAtFiles() {
  if (path().isEmpty())
    return;
  watch();
  if (QDateTime time = QFileInfo(launchFileOf(path())).lastModified();
      time != std::exchange(launchesTime, time))
    emit launchesChanged();
  QDateTime time = QFileInfo(path()).lastModified();
  if (time == current().fileTime || !time.isValid() || time == std::exchange(reportedTime, time))
    return;
  if (editor.isModified() && readTextFile(path()).text != editor.contents())
    emit conflicted();
  else
    reload();
}

void Documents::reload() {
  QDateTime time = QFileInfo(path()).lastModified();
  TextFile file = readTextFile(path());
  if (!file.error.isEmpty())
    return emit failed("Cannot read " + path() + " again: " + file.error + '.');
  current().encoding = file.encoding;
  current().fileTime = time;
  editor.changeTo(file.text);
  editor.setModified(false);
}

} // namespace tilescope::desktop
