#pragma once

#include "views/Results.h"
#include "views/tables/Table.h"

namespace tilescope::views {

class ArgumentsModel : public CellModel {
  Q_OBJECT

public:
  enum Column { NameColumn, ValueColumn, ChoiceColumn, TypeColumn, OriginColumn };

  explicit ArgumentsModel(QObject *parent);

  /// If the names are the same as before, a cell that is being edited stays open.
  void setArguments(const QList<Argument> &arguments);
  const QList<Argument> &arguments() const { return shown; }

  /// Gives a row the user's value, even if a guess had the same.
  void setValue(int row, const QString &text);

  Qt::ItemFlags flags(const QModelIndex &index) const override;
  bool setData(const QModelIndex &index, const QVariant &value, int role) override;

signals:
  /// Empty text drops the user's value.
  void edited(const tilescope::views::Argument &argument);

protected:
  int rows() const override { return int(shown.size()); }
  Cell cell(int row, int column) const override;

private:
  QList<Argument> shown;
};

class ArgumentsView : public Table {
  Q_OBJECT

public:
  explicit ArgumentsView(const Theme &theme);

  ArgumentsModel *arguments() const { return table; }
  /// Drops the user's value from the current row.
  void resetCurrent();
  /// Takes a value that is still being typed, as Enter would.
  void finishEditing();

protected:
  void keyPressEvent(QKeyEvent *event) override;

private:
  void editRow(int row);
  /// Opens a menu of likely values for the row.
  void offerValues(int row);

  ArgumentsModel *table;
};

} // namespace tilescope::views
