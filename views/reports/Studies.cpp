#include "views/reports/Studies.h"

#include "views/Wording.h"

#include <QSet>

#include <map>
#include <span>

namespace tilescope::views {
namespace {

Cell lineCell(const Span &span, const QString &icon = {}) {
  return {span.valid() ? QString::number(span.begin.line) : "", "muted", true, icon};
}

Cell codeCell(const QString &text, const QString &tone = "text") {
  return {text, tone, true, {}, text};
}

QString eventText(const QString &event) {
  if (event == "nan")
    return "NaN";
  return event == "flush" ? "flush to zero" : event;
}

/// One row of the sweep, which has a cell for each dtype after its line and name.
Report::Row &sweepRow(std::map<std::pair<Span, QString>, Report::Row> &rows, const Span &span,
                      const Cell &name, qsizetype dtypes) {
  Report::Row &row = rows[{span, name.text}];
  if (row.cells.isEmpty())
    row = {span, QList<Cell>{lineCell(span), name} + QList<Cell>(dtypes)};
  return row;
}

} // namespace

QString errorText(const ProbedLine &line) {
  if (!line.event.isEmpty())
    return eventText(line.event);
  return (line.error == 0 ? "" : "error ") + errorText(line.error);
}

QString tone(const ProbedLine &line, const Probe &probe) {
  if (line.event == "overflow" || line.event == "nan")
    return "error";
  bool isGuilty = probe.guilty.valid() && line.span.begin.line == probe.guilty.begin.line;
  return isGuilty || !line.event.isEmpty() ? "warning" : "muted";
}

Report reportOf(const RulesComparison &comparison, const RuleSet &chosen, const RuleSet &other,
                const QStringList &source) {
  if (!comparison.ok && comparison.differences.isEmpty())
    return {"The rules could not be compared.\n\n" + firstProblem(comparison.findings)};
  Report report{.icon = "warning",
                .headings = {"Line", "Code", "Differs in", chosen.name, other.name}};
  QSet<int> lines;
  for (const Difference &difference : comparison.differences) {
    const Span &span = difference.span;
    lines << span.begin.line;
    bool isAcceptance = difference.kind == "acceptance";
    auto side = [&](const QString &text) {
      return Cell{text.simplified(), isAcceptance ? "text" : "type", !isAcceptance, {}, text};
    };
    QString kind = difference.kind + (difference.name.isEmpty() ? "" : " of " + difference.name);
    report.rows.append({span,
                        {lineCell(span),
                         codeCell(source.value(span.begin.line - 1).trimmed()),
                         {kind, isAcceptance ? "error" : "muted"},
                         side(difference.chosen),
                         side(difference.other)}});
  }
  report.headline =
      lines.isEmpty() ? QString("This launch has the same types and values under %1 and %2.")
                            .arg(chosen.name, other.name)
                      : QString("%1 of this launch %2 between %3 and %4.")
                            .arg(counted(lines.size(), "line"),
                                 lines.size() == 1 ? "differs" : "differ", chosen.name, other.name);
  return report;
}

Report reportOf(const Probe &probe) {
  if (probe.lines.isEmpty())
    return {probe.ok ? "The kernel computes no floats, so there is no rounding to probe."
                     : "The probe failed.\n\n" + firstProblem(probe.findings)};
  Report report{probe.ok ? probe.summary : firstProblem(probe.findings),
                !probe.ok              ? "error"
                : probe.guilty.valid() ? "warning"
                                       : "ok",
                {"Line", "Value", "Type", "Error so far", "Added here", "On the output", ""}};
  for (const ProbedLine &line : probe.lines) {
    QString color = tone(line, probe);
    bool isGuilty = probe.guilty.valid() && line.span.begin.line == probe.guilty.begin.line;
    if (isGuilty && report.keyRow < 0)
      report.keyRow = int(report.rows.size());
    auto figure = [&](std::optional<double> error) {
      return Cell{error ? errorText(*error) : "",
                  color == "muted" ? "text" : color,
                  true,
                  {},
                  "Relative to the same computation in high precision",
                  false,
                  true};
    };
    QString remark = line.detail.isEmpty() ? eventText(line.event) : line.detail;
    report.rows.append({line.span,
                        {lineCell(line.span, color == "muted" ? "blank" : color),
                         codeCell(line.name),
                         codeCell(line.dtype, "type"),
                         figure(line.error),
                         figure(line.ownError),
                         figure(line.effect),
                         {remark, color, false, {}, remark}}});
  }
  return report;
}

Report reportOf(const Sweep &sweep) {
  if (sweep.columns.isEmpty())
    return {"There is nothing to sweep.\n\n" + firstProblem(sweep.findings)};
  Report report{"Variables and findings as the inputs go through each dtype. Shaded: the type is "
                "not the inputs' own.",
                {},
                {"Line", "Inputs as"}};
  qsizetype count = sweep.columns.size();
  std::map<std::pair<Span, QString>, Report::Row> rows;
  for (qsizetype i = 0; i < count; ++i) {
    const SweepColumn &column = sweep.columns[i];
    report.headings << column.dtype;
    for (const TypedSpan &variable : column.variables) {
      Cell &cell = sweepRow(rows, variable.span, codeCell(variable.name), count).cells[i + 2];
      if (!cell.text.split(" | ").contains(variable.dtype))
        cell.text += (cell.text.isEmpty() ? "" : " | ") + variable.dtype;
      cell = {cell.text, "type", true, {}, typeText(variable), cell.text != column.dtype};
    }
    for (const Finding &finding : column.findings) {
      // A finding's row follows the variables of its line, wherever on the line each dtype has it.
      Place lineEnd{finding.span.begin.line, INT_MAX / 2};
      Report::Row &row = sweepRow(rows, {lineEnd, lineEnd}, {finding.rule, "muted"}, count);
      row.span = finding.span;
      QString text = conversionText(finding);
      if (text.isEmpty())
        text = finding.severity == Severity::Error ? "refused" : tone(finding.severity);
      row.cells[i + 2] = {text, tone(finding), true, tone(finding), finding.message};
    }
  }
  for (auto &[key, row] : rows) {
    // What is the same for every dtype, such as an offset, is no news.
    auto cells = std::span(row.cells).subspan(2);
    bool isConstant = std::ranges::all_of(cells, [&](const Cell &cell) {
      return cell.icon.isEmpty() && (cell.text.isEmpty() || cell.text == cells[0].text);
    });
    for (Cell &cell : cells)
      if (isConstant)
        cell = {cell.text, "muted", true, {}, cell.toolTip};
    if (row.span.valid())
      report.rows << row;
  }
  return report;
}

} // namespace tilescope::views
