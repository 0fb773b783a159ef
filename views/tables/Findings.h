#pragma once

#include "views/Results.h"
#include "views/tables/Table.h"

namespace tilescope::views {

/// A row for each finding, errors first, and below it a row for each of its notes.
class FindingsModel : public CellModel {
  Q_OBJECT

public:
  enum Column { PlaceColumn, ConversionColumn, MessageColumn, RuleColumn };

  explicit FindingsModel(QObject *parent);

  void setFindings(const QList<Finding> &findings);
  const Span &spanAt(int row) const { return shown[row].span; }

protected:
  int rows() const override { return int(shown.size()); }
  Cell cell(int row, int column) const override;

private:
  /// A note is held as a finding with no rule.
  QList<Finding> shown;
};

class FindingsView : public Table {
  Q_OBJECT

public:
  explicit FindingsView(const Theme &theme);

  void setFindings(const QList<Finding> &findings);

signals:
  void picked(const tilescope::views::Span &span);
  /// The user wants to edit there.
  void opened(const tilescope::views::Span &span);

protected:
  void keyPressEvent(QKeyEvent *event) override;

private:
  void fitRows();

  FindingsModel *table;
};

} // namespace tilescope::views
