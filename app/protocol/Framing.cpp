#include "app/protocol/Framing.h"

#include <QJsonDocument>

namespace tilescope::protocol {
namespace {

constexpr qsizetype longestHeader = 1024;
constexpr QByteArrayView headerEnd = "\r\n\r\n";

/// Zero if the header gives none.
qsizetype contentLength(const QByteArray &header) {
  constexpr QByteArrayView name = "content-length:";
  for (const QByteArray &line : header.toLower().split('\n'))
    if (line.startsWith(name))
      return line.sliced(name.size()).trimmed().toInt();
  return 0;
}

} // namespace

QByteArray frame(const QJsonObject &message) {
  QByteArray body = QJsonDocument(message).toJson(QJsonDocument::Compact);
  return "Content-Length: " + QByteArray::number(body.size()) + "\r\n\r\n" + body;
}

std::optional<QJsonObject> FrameReader::next() {
  qsizetype headerSize = buffer.left(longestHeader).indexOf(headerEnd);
  qsizetype length = headerSize < 0 ? 0 : contentLength(buffer.first(headerSize));
  broken = broken || (headerSize < 0 ? buffer.size() > longestHeader : length <= 0);
  qsizetype start = headerSize + headerEnd.size();
  if (broken || headerSize < 0 || buffer.size() < start + length)
    return std::nullopt;

  QJsonDocument document = QJsonDocument::fromJson(buffer.sliced(start, length));
  buffer.remove(0, start + length);
  broken = !document.isObject();
  return broken ? std::nullopt : std::optional(document.object());
}

} // namespace tilescope::protocol
