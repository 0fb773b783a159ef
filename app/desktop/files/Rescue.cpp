#include "app/desktop/files/Rescue.h"

#include <QJsonDocument>
#include <QSaveFile>

namespace tilescope::desktop {
namespace {

QString patternUnder(const QString &parent) {
  QDir().mkpath(parent);
  return parent + "/XXXXXX";
}

} // namespace

Rescue::Rescue(Documents &documents, views::SourceEditor &editor, const QString &parent)
    : documents(documents), editor(editor), parent(parent), folder(patternUnder(parent)),
      lock(folder.path() + ".lock") {
  if (!folder.isValid() || !lock.tryLock())
    return;
  timer.setSingleShot(true);
  timer.setInterval(1000);
  connect(&timer, &QTimer::timeout, this, &Rescue::write);
  connect(&editor, &views::SourceEditor::edited, this, &Rescue::note);
  connect(&documents, &Documents::closed, this, &Rescue::forget);
  connect(&documents, &Documents::listChanged, this, [this] {
    for (int i = 0; i < this->documents.all().size(); ++i)
      if (!this->documents.isModified(i))
        forget(this->documents.all()[i].id);
  });
}

void Rescue::note() {
  const Document &document = documents.all()[documents.currentIndex()];
  waiting[document.id] = {
      {"name", document.name}, {"path", document.path}, {"text", editor.contents()}};
  if (!timer.isActive())
    timer.start();
}

void Rescue::forget(int id) {
  waiting.remove(id);
  QFile::remove(fileOf(id));
}

void Rescue::write() {
  for (int i = 0; i < documents.all().size(); ++i) {
    int id = documents.all()[i].id;
    if (QSaveFile file(fileOf(id));
        waiting.contains(id) && documents.isModified(i) && file.open(QIODevice::WriteOnly)) {
      file.write(QJsonDocument(waiting[id]).toJson());
      file.commit();
    }
  }
  waiting.clear();
}

QStringList Rescue::recover() {
  QStringList names;
  for (const QFileInfo &other : QDir(parent).entryInfoList(QDir::Dirs | QDir::NoDotAndDotDot)) {
    // A lock is stale only when its process is gone, however old it is.
    QLockFile owner(other.filePath() + ".lock");
    owner.setStaleLockTime(0);
    if (!lock.isLocked() || other.filePath() == folder.path() || !owner.tryLock())
      continue;
    for (const QFileInfo &entry : QDir(other.filePath()).entryInfoList({"*.json"})) {
      QFile file(entry.filePath());
      const QJsonObject copy =
          QJsonDocument::fromJson(file.open(QIODevice::ReadOnly) ? file.readAll() : "").object();
      if (!copy.contains("text"))
        continue;
      QString path = copy["path"].toString();
      if (!QFile::exists(path) || !documents.open(path) || editor.isModified())
        documents.openUntitled(copy["name"].toString(), {});
      editor.changeTo(copy["text"].toString());
      names << documents.name();
    }
    write();
    QDir(other.filePath()).removeRecursively();
  }
  return names;
}

} // namespace tilescope::desktop
