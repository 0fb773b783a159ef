#include "views/tables/Alternatives.h"

#include <QRegularExpression>

#include <bit>

namespace tilescope::views {
namespace {

const QStringList &integerDtypes() {
  static const QStringList dtypes{"i32", "i64", "i16", "i8", "u8", "u16", "u32", "u64", "i1"};
  return dtypes;
}

/// The star of a pointer, the dtype, and the shape with what follows it.
QRegularExpressionMatch matchArray(const QString &text) {
  static const QRegularExpression array(R"(^(\*?)(\w+)(\[.*|)$)");
  QRegularExpressionMatch match = array.match(text);
  QString dtype = match.captured(2);
  bool isArray = match.captured(1).isEmpty() != match.captured(3).isEmpty();
  return isArray && (floatDtypes().contains(dtype) || integerDtypes().contains(dtype))
             ? match
             : QRegularExpressionMatch();
}

QStringList otherArrays(const QRegularExpressionMatch &array) {
  bool isFloat = floatDtypes().contains(array.captured(2));
  QString rest = array.captured(3);
  // A fill such as randn is for one kind of number only.
  QString shape = rest.left(rest.indexOf(']') + 1);
  QStringList texts;
  for (const QString &dtype : isFloat ? floatDtypes() : integerDtypes())
    texts << array.captured(1) + dtype + rest;
  for (const QString &dtype : isFloat ? integerDtypes().first(5) : floatDtypes().first(3))
    texts << array.captured(1) + dtype + shape;
  return texts << "None";
}

QStringList powersOfTwo(quint64 from, quint64 to) {
  QStringList texts;
  for (quint64 value = std::max<quint64>(from, 1); value <= to; value *= 2)
    texts << QString::number(value);
  return texts;
}

QStringList candidatesFor(const Argument &argument) {
  const QString &text = argument.text;
  if (argument.isOption && argument.name == "num_warps")
    return powersOfTwo(1, 32);
  if (argument.isOption)
    return argument.name == "num_stages" ? QStringList{"1", "2", "3", "4", "5"} : QStringList();
  if (QRegularExpressionMatch array = matchArray(text); array.hasMatch())
    return otherArrays(array);
  if (text == "True" || text == "False")
    return {"True", "False"};
  if (text.startsWith("tl."))
    return {"tl.float32", "tl.float16", "tl.bfloat16", "tl.float64", "tl.int32", "tl.int64"};
  bool isInteger = false;
  quint64 value = text.toUInt(&isInteger);
  if (!isInteger)
    return {};
  if (value <= 1)
    return QStringList{"0"} + powersOfTwo(1, 16);
  return powersOfTwo(std::bit_floor(value) / 8, std::bit_floor(value) * 8);
}

} // namespace

const QStringList &floatDtypes() {
  static const QStringList dtypes{"fp32", "fp16", "bf16", "fp8e4nv", "fp8e5", "fp64"};
  return dtypes;
}

QStringList alternativesTo(const Argument &argument) {
  QStringList texts = candidatesFor(argument);
  texts.removeAll(argument.text);
  return texts;
}

std::optional<QString> withFloatDtype(const QString &text, const QString &dtype) {
  QRegularExpressionMatch array = matchArray(text);
  if (!floatDtypes().contains(array.captured(2)))
    return std::nullopt;
  return array.captured(1) + dtype + array.captured(3);
}

} // namespace tilescope::views
