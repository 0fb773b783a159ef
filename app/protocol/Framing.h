#pragma once

// LSP's framing: a Content-Length header, an empty line, and that many bytes of JSON.

#include <QByteArray>
#include <QJsonObject>

#include <optional>

namespace tilescope::protocol {

QByteArray frame(const QJsonObject &message);

class FrameReader {
public:
  void feed(const QByteArray &bytes) { buffer += bytes; }
  /// The next message, once all of it has come.
  std::optional<QJsonObject> next();
  /// The stream held something that is no message, and nothing after it can be trusted.
  bool isBroken() const { return broken; }

private:
  QByteArray buffer;
  bool broken = false;
};

} // namespace tilescope::protocol
