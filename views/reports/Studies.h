#pragma once

// Comparing rule sets, probing precision and sweeping dtypes: their results, and their tables.

#include "views/reports/ReportView.h"

namespace tilescope::views {

struct Difference {
  Span span;
  QString name;
  /// `type`, `value` or `acceptance`.
  QString kind;
  /// Under the chosen rules, and under the others.
  QString chosen;
  QString other;
};

struct RulesComparison : Outcome {
  QList<Difference> differences;
};

struct ProbedLine {
  Span span;
  QString name;
  QString dtype;
  /// Relative to the shadow: all that the value has gathered, and what this line adds.
  double error = 0;
  std::optional<double> ownError;
  /// The error of the worst output if this line alone rounded.
  std::optional<double> effect;
  /// `overflow`, `nan`, `flush`, or empty.
  QString event;
  QString detail;
};

struct Probe : Outcome {
  QList<ProbedLine> lines;
  Span guilty;
  QString summary;
};

struct SweepColumn : Outcome {
  QString dtype;
  QList<TypedSpan> variables;
};

struct Sweep : Outcome {
  QList<SweepColumn> columns;
};

/// `source` holds the lines of the text that was compared.
Report reportOf(const RulesComparison &comparison, const RuleSet &chosen, const RuleSet &other,
                const QStringList &source);
Report reportOf(const Probe &probe);
Report reportOf(const Sweep &sweep);

/// The error of a line in brief, and the colour for it.
QString errorText(const ProbedLine &line);
QString tone(const ProbedLine &line, const Probe &probe);

} // namespace tilescope::views
