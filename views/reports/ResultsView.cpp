#include "views/reports/ResultsView.h"

#include "views/Wording.h"
#include "views/frame/Pane.h"

#include <QBoxLayout>
#include <QHeaderView>
#include <QLineEdit>
#include <QPlainTextEdit>
#include <QSplitter>
#include <QStackedLayout>
#include <QToolTip>

namespace tilescope::views {

ResultsView::ResultsView(const Theme &theme)
    : pages(new QStackedLayout(this)), message(messagePage()), headline(new StatusLine(theme)),
      indexField(new QLineEdit), arrays(new ArraysModel(this)), elements(new ValuesModel(this)),
      arraysTable(new Table(theme)), valuesTable(new Table(theme)), printed(new QPlainTextEdit) {
  pages->addWidget(message);
  pages->addWidget(makeResultPage());
  connect(arraysTable->selectionModel(), &QItemSelectionModel::currentRowChanged, this,
          [this](const QModelIndex &index) { showArray(index.row()); });
  connect(indexField, &QLineEdit::returnPressed, this, &ResultsView::goToElement);
  theme.keepStyled(this, [this, &theme] {
    printed->setFont(theme.codeFont());
    valuesTable->horizontalHeader()->setDefaultSectionSize(
        QFontMetrics(theme.codeFont()).horizontalAdvance("-0.123456789") + 14);
  });
}

QWidget *ResultsView::makeResultPage() {
  arraysTable->setObjectName("arrays");
  arraysTable->setModel(arrays);
  arraysTable->horizontalHeader()->setSectionResizeMode(QHeaderView::ResizeToContents);

  arraysTable->setPlaceholder("The kernel has no arrays.");
  valuesTable->setObjectName("values");
  valuesTable->setModel(elements);
  valuesTable->setSelectionBehavior(QAbstractItemView::SelectItems);
  valuesTable->verticalHeader()->show();
  printed->setReadOnly(true);
  printed->setFrameShape(QFrame::NoFrame);
  printed->setLineWrapMode(QPlainTextEdit::NoWrap);
  indexField->setPlaceholderText("Go to index");
  indexField->setFixedWidth(fontMetrics().horizontalAdvance("Go to index") * 2);

  auto *splitter = new QSplitter;
  splitter->setHandleWidth(1);
  splitter->setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Expanding);
  for (QWidget *part : std::initializer_list<QWidget *>{arraysTable, valuesTable, printed})
    splitter->addWidget(part);
  splitter->setSizes({1000, 1000, 800});
  QWidget *page = stacked({strip({headline, indexField}), splitter});
  page->setObjectName("page");
  return page;
}

void ResultsView::showMessage(const QString &text) {
  message->setText(text);
  arrays->setArrays({});
  elements->setArray({});
  pages->setCurrentIndex(0);
}

void ResultsView::setResult(const RunResult &result, const Device &device) {
  QString problem = firstProblem(result.findings);
  if (!result.ok && result.arrays.isEmpty() && result.output.isEmpty())
    return showMessage("The run failed.\n\n" + problem);

  if (problem.isEmpty())
    headline->set("Ran on " + (device.isGpu() ? device.name : "the CPU interpreter") +
                      (result.checked ? ", with every access in bounds." : "."),
                  "ok");
  else
    headline->set(problem, result.ok ? "warning" : "error");
  arrays->setArrays(result.arrays);
  elements->setArray({});
  arraysTable->setCurrentIndex(arrays->index(0, 0));
  arraysTable->setDimmed(false);
  valuesTable->setDimmed(false);
  printed->setPlainText(result.output);
  printed->setVisible(!result.output.isEmpty());
  pages->setCurrentIndex(1);
}

void ResultsView::setOutdated() {
  headline->set("From before the last change. Run again to bring it up to date.");
  arraysTable->setDimmed(true);
  valuesTable->setDimmed(true);
}

QString ResultsView::summary() const {
  return pages->currentIndex() == 0 ? message->text() : headline->text();
}

void ResultsView::showArray(int row) {
  elements->setArray(arrays->arrays().value(row));
  valuesTable->scrollToTop();
  indexField->setToolTip(elements->isPartial()
                             ? "The table holds part of this array. Go to an index to see the rest."
                             : "An index such as 17, -1 or 3, 40");
}

void ResultsView::goToElement() {
  QModelIndex index = elements->locate(indexField->text());
  if (!index.isValid())
    return QToolTip::showText(indexField->mapToGlobal(QPoint(0, indexField->height() / 2)),
                              "The array has no such element.", indexField);
  valuesTable->doItemsLayout();
  valuesTable->setCurrentIndex(index);
  valuesTable->scrollTo(index, QAbstractItemView::PositionAtCenter);
}

} // namespace tilescope::views
