#pragma once

#include "views/Results.h"
#include "views/frame/Controls.h"
#include "views/tables/Table.h"

class QStackedLayout;

namespace tilescope::views {

/// A table about places in the source, under one line that sums it up.
struct Report {
  struct Row {
    Span span;
    QList<Cell> cells;
  };

  QString headline;
  /// As for a `StatusLine`.
  QString icon;
  QStringList headings;
  QList<Row> rows;
  /// The row that matters most, if one does.
  int keyRow = -1;
};

class ReportView : public QWidget {
  Q_OBJECT

public:
  explicit ReportView(const Theme &theme);

  void showMessage(const QString &text);
  /// A report with no rows shows as its headline alone.
  void setReport(const Report &report);
  /// Dims the report, whose places no longer lead anywhere. `note` replaces its headline.
  void setOutdated(const QString &note = {});

  /// The message, or the headline.
  QString summary() const;
  Table *table() const { return rows; }

signals:
  void picked(const tilescope::views::Span &span);
  /// The user wants to edit there.
  void opened(const tilescope::views::Span &span);

private:
  class Model;

  Span spanAt(const QModelIndex &index) const;

  QStackedLayout *pages;
  QLabel *message;
  StatusLine *headline;
  Table *rows;
  Model *model;
  bool isCurrent = false;
};

} // namespace tilescope::views
