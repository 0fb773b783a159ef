#pragma once

#include "app/desktop/files/TextFile.h"
#include "app/protocol/Messages.h"

#include <QDateTime>
#include <QObject>

namespace tilescope::views {
class SourceEditor;
} // namespace tilescope::views

namespace tilescope::desktop {

/// The editor's text and its file. Whatever would lose text asks the user first.
class Document : public QObject {
  Q_OBJECT

public:
  explicit Document(views::SourceEditor &editor) : editor(editor) {}

  /// Empty while the text has no file.
  const QString &path() const { return filePath; }
  const QString &name() const { return fileName; }
  protocol::Source source() const;

  // Each of these returns false if it failed, or if the user cancelled.
  bool open(const QString &path);
  bool chooseAndOpen();
  bool openUntitled(const QString &name, const QString &text);
  bool save();
  bool saveAs();
  /// Offers to save what is unsaved.
  bool mayClose();

signals:
  /// The editor holds another document.
  void replaced();
  /// The same text has a new path.
  void moved();
  void failed(const QString &message);

private:
  bool writeTo(const QString &path);
  bool confirm(const QString &question, const QString &yes);
  void setPath(const QString &path);

  views::SourceEditor &editor;
  QString filePath;
  QString fileName;
  Encoding encoding;
  /// When the file had last been changed, as it was read or written here.
  QDateTime fileTime;
};

} // namespace tilescope::desktop
