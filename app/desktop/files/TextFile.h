#pragma once

#include <QString>

namespace tilescope::desktop {

/// How text becomes bytes. Line ends are part of the text, and so are kept as they are.
struct Encoding {
  QByteArray name = "UTF-8";
  bool hasByteOrderMark = false;

  bool canHold(const QString &text) const;
};

struct TextFile {
  QString text;
  Encoding encoding;
  /// Why the file cannot be read, if it cannot.
  QString error;
};

/// Goes by the byte-order mark or Python's coding line, and else takes UTF-8. Bytes that do not fit
/// are read as Latin-1, so that saving always gives them back.
TextFile readTextFile(const QString &path);

/// Leaves the old file or the new one, whole. Returns why it failed, or nothing.
QString writeTextFile(const QString &path, const QString &text, const Encoding &encoding);

/// `NAME.launches.json` beside `NAME.py`.
QString launchFileOf(const QString &path);

} // namespace tilescope::desktop
