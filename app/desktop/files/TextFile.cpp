#include "app/desktop/files/TextFile.h"

#include <QFileInfo>
#include <QRegularExpression>
#include <QSaveFile>
#include <QStringConverter>

#include <optional>

namespace tilescope::desktop {
namespace {

constexpr int largestMebibytes = 32;

std::optional<QByteArray> encode(const QString &text, const Encoding &encoding) {
  QStringEncoder encoder(encoding.name.constData());
  if (!encoder.isValid())
    return std::nullopt;
  QByteArray bytes = encoder.encode(encoding.hasByteOrderMark ? QChar::ByteOrderMark + text : text);
  return encoder.hasError() ? std::nullopt : std::optional(bytes);
}

std::optional<QString> decode(const QByteArray &bytes, const Encoding &encoding) {
  QStringDecoder decoder(encoding.name.constData());
  if (!decoder.isValid())
    return std::nullopt;
  QString text = decoder.decode(bytes);
  return encode(text, encoding) == bytes ? std::optional(text) : std::nullopt;
}

Encoding declaredEncoding(const QByteArray &bytes) {
  if (auto marked = QStringConverter::encodingForData(bytes))
    return {QStringConverter::nameForEncoding(*marked), true};
  static const QRegularExpression codingLine(
      R"(\A(?:.*\n)??[ \t\f]*#.*?coding[:=][ \t]*([-\w.]+))");
  QRegularExpressionMatch match = codingLine.match(QString::fromLatin1(bytes.left(1024)));
  return match.hasMatch() ? Encoding{match.captured(1).toLatin1()} : Encoding();
}

} // namespace

bool Encoding::canHold(const QString &text) const {
  std::optional<QByteArray> bytes = encode(text, *this);
  return bytes && decode(*bytes, *this) == text;
}

TextFile readTextFile(const QString &path) {
  QFileInfo info(path);
  if (info.exists() && !info.isFile())
    return {.error = "it is not a file"};
  if (info.size() > largestMebibytes << 20)
    return {.error = QString("it is larger than %1 MiB").arg(largestMebibytes)};
  QFile file(path);
  QByteArray bytes = file.open(QIODevice::ReadOnly) ? file.readAll() : QByteArray();
  if (file.error() != QFile::NoError)
    return {.error = file.errorString()};

  for (const Encoding &encoding : {declaredEncoding(bytes), Encoding(), Encoding{"ISO-8859-1"}})
    if (std::optional<QString> text = decode(bytes, encoding); text && !text->contains(QChar::Null))
      return {*text, encoding};
  return {.error = "it is not text"};
}

QString writeTextFile(const QString &path, const QString &text, const Encoding &encoding) {
  std::optional<QByteArray> bytes = encode(text, encoding);
  if (!bytes)
    return "the text cannot be written as " + encoding.name;
  QSaveFile file(path);
  bool saved = file.open(QIODevice::WriteOnly) && file.write(*bytes) >= 0 && file.commit();
  return saved ? QString() : file.errorString();
}

QString launchFileOf(const QString &path) {
  QFileInfo file(path);
  return file.path() + '/' + file.completeBaseName() + ".launches.json";
}

} // namespace tilescope::desktop
