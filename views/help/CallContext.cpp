#include "views/help/CallContext.h"

#include <QRegularExpression>

namespace tilescope::views {
namespace {

int depthChange(QChar c) {
  return QStringView(u"([{").contains(c) - QStringView(u")]}").contains(c);
}

} // namespace

QString nameBefore(QStringView text) {
  qsizetype start = text.size();
  while (start > 0 &&
         (text[start - 1].isLetterOrNumber() || QStringView(u"_.").contains(text[start - 1])))
    --start;
  return start < text.size() && text[start].isDigit() ? QString() : text.sliced(start).toString();
}

std::optional<OpenCall> openCallIn(QStringView code) {
  static const QRegularExpression keyword(R"(^\s*(\w+)\s*=(?!=))");
  OpenCall call;
  int depth = 0;
  for (qsizetype at = code.size() - 1; at >= 0; --at) {
    depth -= depthChange(code[at]);
    if (depth > 0 || (depth == 0 && code[at] != ','))
      continue;
    if (call.argument == 0)
      call.keyword = keyword.match(code.sliced(at + 1).toString()).captured(1);
    if (depth == 0) {
      ++call.argument;
      continue;
    }
    call.callee = code[at] == '(' ? nameBefore(code.first(at)) : QString();
    if (!call.callee.isEmpty())
      return call;
    // A tuple, a list or an index is a part of one argument of a call further out.
    call = {};
    depth = 0;
  }
  return std::nullopt;
}

QStringList splitParameters(const QString &parameters) {
  QStringList parts{QString()};
  int depth = 0;
  for (QChar c : parameters.mid(1, parameters.size() - 2)) {
    depth += depthChange(c);
    if (c == ',' && depth == 0)
      parts << QString();
    else
      parts.last() += c;
  }
  for (QString &part : parts)
    part = part.simplified();
  parts.removeAll(QString(""));
  return parts;
}

QString parameterName(const QString &parameter) {
  return parameter.section('=', 0, 0).section(':', 0, 0).trimmed();
}

} // namespace tilescope::views
