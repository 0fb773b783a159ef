#pragma once

#include "views/Results.h"
#include "views/tables/Table.h"

#include <QCache>
#include <QSet>

namespace tilescope::views {

/// What each array of a run holds, in brief.
class ArraysModel : public CellModel {
  Q_OBJECT

public:
  explicit ArraysModel(QObject *parent);

  void setArrays(const QList<ArraySummary> &arrays);
  const QList<ArraySummary> &arrays() const { return shown; }

protected:
  int rows() const override { return int(shown.size()); }
  Cell cell(int row, int column) const override;

private:
  QList<ArraySummary> shown;
};

/// The elements of one array, with its last dimension across. The array stays with the server, and
/// the model asks for each page as it comes into view.
class ValuesModel : public QAbstractTableModel {
  Q_OBJECT

public:
  static constexpr int pageSize = 128;

  explicit ValuesModel(QObject *parent) : QAbstractTableModel(parent) {}

  void setArray(const ArraySummary &array);
  const ArraySummary &shownArray() const { return array; }
  void setPage(const QString &array, qint64 offset, const QStringList &values);
  /// The cell of the element that `text` names, as `17` or `3, 40`. Invalid if there is none.
  QModelIndex locate(const QString &text);
  qint64 elementAt(const QModelIndex &index) const {
    return (firstRow + index.row()) * columns + index.column();
  }
  /// Whether the array has more rows than the model holds at a time.
  bool isPartial() const { return totalRows > mostRows; }

  int rowCount(const QModelIndex &parent = {}) const override;
  int columnCount(const QModelIndex &parent = {}) const override;
  QVariant data(const QModelIndex &index, int role) const override;
  QVariant headerData(int section, Qt::Orientation orientation, int role) const override;

signals:
  void pageWanted(const QString &array, qint64 offset, int count) const;

private:
  static constexpr qint64 mostRows = 1 << 16;

  /// Whether a row is a run of the flattened array, and not its last dimension.
  bool isFolded() const { return array.shape.size() < 2 || array.shape.last() > mostRows; }

  ArraySummary array;
  qint64 elements = 0;
  qint64 totalRows = 0;
  qint64 firstRow = 0;
  int columns = 0;
  QCache<qint64, QStringList> pages{1024};
  mutable QSet<qint64> awaited;
};

} // namespace tilescope::views
