#pragma once

#include "views/Results.h"
#include "views/tables/Table.h"

namespace tilescope::views {

/// A row for each finding, errors first. Below one that is unfolded: the calls that led there, the
/// steps of its cause, its cost and its fix.
class FindingsModel : public CellModel {
  Q_OBJECT

public:
  enum Column {
    FoldColumn,
    PlaceColumn,
    ConversionColumn,
    MessageColumn,
    RuleColumn,
    SilenceColumn,
    FixColumn
  };

  struct Row {
    /// Which of the findings the row belongs to.
    int finding = 0;
    /// `see`, `why`, `cost` or `fix`, on the first row of its kind.
    QString label;
    RelatedNote step;
    bool isHead = false;
  };

  explicit FindingsModel(QObject *parent);

  /// What the user has unfolded stays so. Otherwise only the first finding is.
  void setFindings(const QList<Finding> &findings);
  const Row &rowAt(int row) const { return shown[row]; }
  const Finding &findingAt(int row) const { return sorted[shown[row].finding]; }
  /// The first row of the finding with that place and message; -1 if there is none.
  int rowOf(const Finding &finding) const;

  bool isUnfolded(int row) const { return row + 1 < rows() && !shown[row + 1].isHead; }
  void setUnfolded(int row, bool isWanted);

protected:
  int rows() const override { return int(shown.size()); }
  Cell cell(int row, int column) const override;

private:
  QList<Row> detailsOf(int finding) const;
  Cell headCell(int row, int column) const;

  QList<Finding> sorted;
  QList<Row> shown;
  /// The user's choices, by message, since an edit moves the place.
  QHash<QString, bool> unfolded;
};

class FindingsView : public Table {
  Q_OBJECT

public:
  explicit FindingsView(const Theme &theme);

  /// Keeps the current row and the scroll position.
  void setFindings(const QList<Finding> &findings);
  /// Unfolds the finding and scrolls to it.
  void select(const Finding &finding);
  std::optional<Finding> current() const;

signals:
  void picked(const tilescope::views::RelatedNote &step);
  /// The user wants to edit there.
  void opened(const tilescope::views::RelatedNote &step);
  void fixWanted(const tilescope::views::Finding &finding);
  void silenceWanted(const tilescope::views::Finding &finding);

protected:
  void keyPressEvent(QKeyEvent *event) override;

private:
  void press(const QModelIndex &index);
  void pressButton(const QModelIndex &index);
  void fitRows();

  FindingsModel *table;
};

} // namespace tilescope::views
