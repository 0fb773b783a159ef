#pragma once

// What is being typed, read from the text before the caret alone, since that seldom parses.

#include <QString>

#include <optional>

namespace tilescope::views {

/// The dotted name that `text` ends with: `tl.math.ex`, or `.to` after a bracket.
QString nameBefore(QStringView text);

struct OpenCall {
  QString callee;
  /// How many arguments come before the one that is being typed, and that one's keyword.
  int argument = 0;
  QString keyword;
};

/// The innermost call that `code` leaves open. Strings and comments must be blanked out.
std::optional<OpenCall> openCallIn(QStringView code);

/// The parameters of `(a, b=(1, 2))`, each with its default.
QStringList splitParameters(const QString &parameters);
QString parameterName(const QString &parameter);

} // namespace tilescope::views
