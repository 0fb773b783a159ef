#include "app/desktop/files/Document.h"

#include "views/code/SourceEditor.h"

#include <QFileDialog>
#include <QMessageBox>
#include <QPushButton>

namespace tilescope::desktop {
namespace {

constexpr const char *fileKinds = "Python (*.py);;All files (*)";

} // namespace

protocol::Source Document::source() const {
  QString uri = filePath.isEmpty() ? "untitled:" + fileName
                                   : QUrl::fromLocalFile(filePath).toString(QUrl::FullyEncoded);
  return {uri, editor.version(), editor.contents()};
}

void Document::setPath(const QString &path) {
  QFileInfo file(path);
  filePath = file.absoluteFilePath();
  fileName = file.fileName();
  fileTime = file.lastModified();
}

bool Document::open(const QString &path) {
  // Reading comes second, since the question may save to this very file.
  if (!mayClose())
    return false;
  TextFile file = readTextFile(path);
  if (!file.error.isEmpty()) {
    emit failed("Cannot open " + path + ": " + file.error + '.');
    return false;
  }
  setPath(path);
  encoding = file.encoding;
  editor.load(file.text);
  emit replaced();
  return true;
}

bool Document::chooseAndOpen() {
  QString path = QFileDialog::getOpenFileName(editor.window(), "Open", filePath, fileKinds);
  return !path.isEmpty() && open(path);
}

bool Document::openUntitled(const QString &name, const QString &text) {
  if (!mayClose())
    return false;
  filePath.clear();
  fileName = name;
  encoding = {};
  editor.load(text);
  emit replaced();
  return true;
}

bool Document::save() {
  if (filePath.isEmpty())
    return saveAs();
  QFileInfo file(filePath);
  if (file.exists() && file.lastModified() != fileTime &&
      !confirm("Another program has changed " + fileName + ". Replace its changes with yours?",
               "Replace"))
    return false;
  return writeTo(filePath);
}

bool Document::saveAs() {
  QString path = QFileDialog::getSaveFileName(editor.window(), "Save As",
                                              filePath.isEmpty() ? fileName : filePath, fileKinds);
  if (path.isEmpty() || !writeTo(path))
    return false;
  emit moved();
  return true;
}

bool Document::writeTo(const QString &path) {
  QString text = editor.contents();
  bool fits = encoding.canHold(text);
  if (!fits &&
      !confirm("The text has characters that " + encoding.name + " cannot hold.", "Save as UTF-8"))
    return false;
  Encoding used = fits ? encoding : Encoding();
  if (QString error = writeTextFile(path, text, used); !error.isEmpty()) {
    emit failed("Cannot save " + path + ": " + error + ". Your text is still here.");
    return false;
  }
  encoding = used;
  setPath(path);
  editor.setModified(false);
  return true;
}

bool Document::confirm(const QString &question, const QString &yes) {
  QMessageBox box(QMessageBox::Warning, "Save", question, QMessageBox::Save | QMessageBox::Cancel,
                  editor.window());
  box.setTextFormat(Qt::PlainText);
  box.button(QMessageBox::Save)->setText(yes);
  box.setDefaultButton(QMessageBox::Cancel);
  return box.exec() == QMessageBox::Save;
}

bool Document::mayClose() {
  if (!editor.isModified())
    return true;
  QMessageBox box(QMessageBox::Question, "Unsaved Changes", "Save the changes to " + fileName + '?',
                  QMessageBox::Save | QMessageBox::Discard | QMessageBox::Cancel, editor.window());
  box.setTextFormat(Qt::PlainText);
  box.setDefaultButton(QMessageBox::Save);
  int answer = box.exec();
  return answer == QMessageBox::Discard || (answer == QMessageBox::Save && save());
}

} // namespace tilescope::desktop
