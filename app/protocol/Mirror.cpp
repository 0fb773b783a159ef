#include "app/protocol/Mirror.h"

#include <QDateTime>
#include <QDir>
#include <QJsonDocument>
#include <QUrl>

namespace tilescope::protocol {
namespace {

constexpr qint64 largestFile = qint64(256) << 20;

QJsonObject entry(const QString &path, const QByteArray &bytes) {
  return {{"path", QDir::cleanPath(path)}, {"data", QString::fromLatin1(bytes.toBase64())}};
}

QStringList foldersAbove(const QString &path) {
  QStringList folders;
  for (QString folder = QFileInfo(path).path(); folder.size() > 1;
       folder = QFileInfo(folder).path())
    folders << folder;
  return folders;
}

} // namespace

QJsonArray filesToMirror(const QStringList &paths) {
  QJsonArray files;
  for (const QString &path : paths)
    if (QFile file(path);
        QFileInfo(path).isFile() && file.size() <= largestFile && file.open(QIODevice::ReadOnly))
      files << entry(path, file.readAll());
  return files;
}

QJsonArray filesToMirror(const Job &job) {
  QString source = QUrl(job.source.uri).toLocalFile();
  if (source.isEmpty())
    return {};
  QDir home = QFileInfo(source).dir();
  QStringList paths = job.files;
  QStringList roots;
  for (const QString &file : QStringList{source} + job.files.filter(".py"))
    for (const QString &folder : foldersAbove(file)) {
      bool isPackage = QFile::exists(folder + "/__init__.py");
      if (isPackage)
        paths << folder + "/__init__.py";
      else
        roots << "./" + home.relativeFilePath(folder);
    }
  paths.removeDuplicates();
  roots.removeDuplicates();
  QJsonObject settings{{"import_paths", QJsonArray::fromStringList(roots)}};
  QJsonArray files = filesToMirror(paths);
  files << entry(home.filePath("tilescope.json"), QJsonDocument(settings).toJson());
  return files;
}

QByteArray fingerprintOfFiles(const Job &job) {
  QByteArray fingerprint = job.source.uri.toUtf8();
  for (const QString &path : job.files) {
    QFileInfo file(path);
    fingerprint += QString("\n%1 %2 %3")
                       .arg(path)
                       .arg(file.size())
                       .arg(file.lastModified().toMSecsSinceEpoch())
                       .toUtf8();
  }
  return fingerprint;
}

QJsonObject withoutMirror(const QJsonObject &json, const QString &root) {
  if (root.isEmpty())
    return json;
  QByteArray spelt = QJsonDocument(QJsonArray{root}).toJson(QJsonDocument::Compact);
  QByteArray text = QJsonDocument(json).toJson(QJsonDocument::Compact);
  return QJsonDocument::fromJson(text.replace(spelt.sliced(2).chopped(2), "")).object();
}

} // namespace tilescope::protocol
