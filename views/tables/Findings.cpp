#include "views/tables/Findings.h"

#include "views/Wording.h"

#include <QHeaderView>
#include <QKeyEvent>

#include <map>

namespace tilescope::views {

FindingsModel::FindingsModel(QObject *parent)
    : CellModel({"Line", "Conversion", "Message", "Rule"}, parent) {}

void FindingsModel::setFindings(const QList<Finding> &findings) {
  std::multimap<Severity, Finding> bySeverity;
  for (const Finding &finding : findings)
    bySeverity.emplace(finding.severity, finding);
  beginResetModel();
  shown.clear();
  for (const auto &[severity, finding] : bySeverity) {
    shown << finding;
    for (const RelatedNote &note : finding.notes)
      shown.append({.severity = Severity::Note, .message = note.message, .span = note.span});
  }
  endResetModel();
}

Cell FindingsModel::cell(int row, int column) const {
  const Finding &finding = shown[row];
  bool isNote = finding.rule.isEmpty();
  const Place &place = finding.span.begin;
  switch (column) {
  case PlaceColumn:
    return {finding.span.valid() ? QString("%1:%2").arg(place.line).arg(place.column) : "", "muted",
            true, isNote ? "blank" : tone(finding), isNote ? "" : tone(finding.severity)};
  case ConversionColumn: return {conversionText(finding), tone(finding), true};
  case MessageColumn: return {finding.message, isNote ? "muted" : "text"};
  default: return {finding.rule, "muted"};
  }
}

FindingsView::FindingsView(const Theme &theme) : Table(theme), table(new FindingsModel(this)) {
  setModel(table);
  setWordWrap(true);

  horizontalHeader()->hide();
  fitColumns(FindingsModel::MessageColumn);
  connect(horizontalHeader(), &QHeaderView::sectionResized, this, &FindingsView::fitRows);
  connect(this, &QTableView::pressed, this,
          [this](const QModelIndex &index) { emit picked(table->spanAt(index.row())); });
  connect(this, &QTableView::activated, this,
          [this](const QModelIndex &index) { emit opened(table->spanAt(index.row())); });
}

void FindingsView::setFindings(const QList<Finding> &findings) {
  table->setFindings(findings);
  setColumnHidden(FindingsModel::ConversionColumn,
                  std::ranges::all_of(findings, &QString::isEmpty, conversionText));
  fitRows();
}

void FindingsView::fitRows() {
  // Wrapping text is slow, and a generated kernel can have thousands of findings.
  constexpr int mostWrapped = 100;
  for (int row = 0; row < std::min(table->rowCount(), mostWrapped); ++row)
    resizeRowToContents(row);
}

void FindingsView::keyPressEvent(QKeyEvent *event) {
  int before = currentIndex().row();
  Table::keyPressEvent(event);
  if (currentIndex().isValid() && currentIndex().row() != before)
    emit picked(table->spanAt(currentIndex().row()));
}

} // namespace tilescope::views
