#pragma once

#include "app/desktop/files/Documents.h"

#include <QLockFile>
#include <QTemporaryDir>

namespace tilescope::desktop {

/// Keeps a copy of each unsaved text, so that a crash or a power cut costs a second's typing at
/// most. Each window has a folder under `parent`, which it locks while it lives and removes when it
/// ends.
class Rescue : public QObject {
public:
  Rescue(Documents &documents, views::SourceEditor &editor, const QString &parent);

  /// Opens, as unsaved changes, what windows that did not end have left. Returns the texts' names.
  QStringList recover();

private:
  void note();
  void forget(int id);
  void write();
  QString fileOf(int id) const { return folder.filePath(QString::number(id) + ".json"); }

  Documents &documents;
  views::SourceEditor &editor;
  QString parent;
  QTemporaryDir folder;
  QLockFile lock;
  QHash<int, QJsonObject> waiting;
  QTimer timer;
};

} // namespace tilescope::desktop
