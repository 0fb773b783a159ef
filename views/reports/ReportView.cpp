#include "views/reports/ReportView.h"

#include "views/frame/Pane.h"

#include <QHeaderView>
#include <QScrollBar>
#include <QStackedLayout>

namespace tilescope::views {

class ReportView::Model : public CellModel {
public:
  explicit Model(QObject *parent) : CellModel({}, parent) {}

  void setReport(const Report &report) {
    beginResetModel();
    headings = report.headings;
    shown = report.rows;
    endResetModel();
  }

  QList<Report::Row> shown;

protected:
  int rows() const override { return int(shown.size()); }
  Cell cell(int row, int column) const override { return shown[row].cells.value(column); }
};

ReportView::ReportView(const Theme &theme)
    : pages(new QStackedLayout(this)), message(messagePage()), headline(new StatusLine(theme)),
      rows(new Table(theme)), model(new Model(this)) {
  rows->setModel(model);
  rows->horizontalHeader()->setSectionResizeMode(QHeaderView::ResizeToContents);
  rows->horizontalHeader()->setMaximumSectionSize(420);
  rows->horizontalHeader()->setStretchLastSection(true);
  QWidget *page = stacked({strip({headline}), rows});
  page->setObjectName("page");
  pages->addWidget(message);
  pages->addWidget(page);
  setFocusProxy(rows);

  auto pick = [this](const QModelIndex &index) {
    if (Span span = spanAt(index); span.valid())
      emit picked(span);
  };
  connect(rows, &QTableView::pressed, this, pick);
  connect(rows->selectionModel(), &QItemSelectionModel::currentRowChanged, this, pick);
  connect(rows, &QTableView::activated, this, [this](const QModelIndex &index) {
    if (Span span = spanAt(index); span.valid())
      emit opened(span);
  });
}

Span ReportView::spanAt(const QModelIndex &index) const {
  return isCurrent && index.isValid() ? model->shown[index.row()].span : Span();
}

void ReportView::showMessage(const QString &text) {
  message->setText(text);
  model->setReport({});
  pages->setCurrentIndex(0);
}

void ReportView::setReport(const Report &report) {
  if (report.rows.isEmpty())
    return showMessage(report.headline);
  int top = rows->verticalScrollBar()->value();
  isCurrent = true;
  headline->set(report.headline, report.icon);
  model->setReport(report);
  rows->setDimmed(false);
  pages->setCurrentIndex(1);
  rows->doItemsLayout();
  rows->verticalScrollBar()->setValue(top);
  if (report.keyRow >= 0) {
    rows->setCurrentIndex(model->index(report.keyRow, 0));
    rows->scrollTo(rows->currentIndex(), QAbstractItemView::PositionAtCenter);
  }
}

void ReportView::setOutdated(const QString &note) {
  isCurrent = false;
  rows->setDimmed(true);
  if (!note.isEmpty())
    headline->set(note);
}

QString ReportView::summary() const {
  return pages->currentIndex() == 0 ? message->text() : headline->text();
}

} // namespace tilescope::views
