#pragma once

#include "views/charts/ChartView.h"
#include "views/charts/HeatMap.h"
#include "views/frame/Controls.h"
#include "views/tables/Values.h"

class QComboBox;
class QLineEdit;
class QPlainTextEdit;
class QPushButton;
class QStackedLayout;
class QStackedWidget;

namespace tilescope::views {

/// What a run left in its arrays, how that differs from what was expected, and what the kernel
/// printed. The arrays stay with the server, and the view asks for what it shows.
class ResultsView : public QWidget {
  Q_OBJECT

public:
  enum class Page { Values, HeatMap, Histogram, Printed };

  explicit ResultsView(const Theme &theme);

  void showMessage(const QString &text);
  void setResult(const RunResult &result, const Device &device);
  void setComparisons(const Comparisons &comparisons);
  /// Of the array and aspect in view.
  void setPicture(const Picture &picture);
  /// The kernel or its arguments have changed since the run.
  void setOutdated();

  /// The message, or what sums up the run.
  QString summary() const;
  ValuesModel *values() const { return elements; }
  QString arrayInView() const { return elements->shownArray().name; }
  Aspect aspectInView() const;

signals:
  /// Answers about the array or the aspect that was in view before are of no more use.
  void subjectChanged();
  void pictureWanted();
  void comparisonWanted();

private:
  QWidget *makeResultPage();
  /// `details` go below the arrays, where they have room.
  void sumUp(const QString &text, const QString &icon, const QString &details = {});
  void showArray();
  void showPage();
  void goToElement(const QString &index);

  QStackedLayout *pages;
  QLabel *message;
  StatusLine *headline;
  QLabel *detail;
  QPushButton *worst;
  QComboBox *aspects;
  QTabBar *tabs;
  QLineEdit *indexField;
  ArraysModel *arrays;
  ValuesModel *elements;
  Table *arraysTable;
  QStackedWidget *displays;
  Table *valuesTable;
  HeatMap *heatMap;
  ChartView *histogram;
  QPlainTextEdit *printed;

  QList<ArrayComparison> compared;
  bool isPictureAskedFor = false;
  bool hadPrinted = false;
};

} // namespace tilescope::views
