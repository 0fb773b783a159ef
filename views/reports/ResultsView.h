#pragma once

#include "views/frame/Controls.h"
#include "views/tables/Values.h"

class QLineEdit;
class QPlainTextEdit;
class QStackedLayout;

namespace tilescope::views {

/// What a run left in its arrays, and what the kernel printed.
class ResultsView : public QWidget {
  Q_OBJECT

public:
  explicit ResultsView(const Theme &theme);

  void showMessage(const QString &text);
  void setResult(const RunResult &result, const Device &device);
  /// The kernel or its arguments have changed since the run.
  void setOutdated();

  /// The message, or the line that sums up the run.
  QString summary() const;
  ValuesModel *values() const { return elements; }

private:
  QWidget *makeResultPage();
  void showArray(int row);
  void goToElement();

  QStackedLayout *pages;
  QLabel *message;
  StatusLine *headline;
  QLineEdit *indexField;
  ArraysModel *arrays;
  ValuesModel *elements;
  Table *arraysTable;
  Table *valuesTable;
  QPlainTextEdit *printed;
};

} // namespace tilescope::views
