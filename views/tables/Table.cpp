#include "views/tables/Table.h"

#include "views/Wording.h"
#include "views/frame/Controls.h"

#include <QHeaderView>

namespace tilescope::views {

QVariant Cell::data(int role) const {
  switch (role) {
  case Qt::DisplayRole:
  case Qt::EditRole: return text;
  case Qt::ToolTipRole: return plainToolTip(toolTip);
  case Qt::TextAlignmentRole:
    return (Qt::AlignVCenter | (alignsRight ? Qt::AlignRight : Qt::AlignLeft)).toInt();
  case ToneRole: return tone;
  case IconRole: return icon;
  case CodeRole: return isCode;
  case ShadedRole: return isShaded;
  default: return {};
  }
}

CellModel::CellModel(QStringList headings, QObject *parent)
    : QAbstractTableModel(parent), headings(std::move(headings)) {}

int CellModel::rowCount(const QModelIndex &parent) const { return parent.isValid() ? 0 : rows(); }

int CellModel::columnCount(const QModelIndex &parent) const {
  return parent.isValid() ? 0 : int(headings.size());
}

QVariant CellModel::data(const QModelIndex &index, int role) const {
  return index.isValid() ? cell(index.row(), index.column()).data(role) : QVariant();
}

QVariant CellModel::headerData(int section, Qt::Orientation orientation, int role) const {
  if (orientation != Qt::Horizontal || section < 0 || section >= headings.size())
    return {};
  if (role == Qt::TextAlignmentRole)
    return (rows() > 0 ? cell(0, section) : Cell()).data(role);
  return role == Qt::DisplayRole ? headings[section] : QVariant();
}

void CellDelegate::initStyleOption(QStyleOptionViewItem *option, const QModelIndex &index) const {
  QStyledItemDelegate::initStyleOption(option, index);
  QString tone = index.data(ToneRole).toString();
  option->palette.setColor(QPalette::Text, theme.color(tone));
  option->palette.setColor(QPalette::HighlightedText, theme.color(tone));
  if (index.data(ShadedRole).toBool())
    option->backgroundBrush = theme.tint(tone, 0.12);
  if (index.data(CodeRole).toBool()) {
    option->font = theme.codeFont();
    option->fontMetrics = QFontMetrics(option->font);
  }
  if (QString icon = index.data(IconRole).toString(); !icon.isEmpty()) {
    option->features |= QStyleOptionViewItem::HasDecoration;
    option->icon = theme.icon(icon);
    option->decorationSize = {14, 14};
  }
}

Table::Table(const Theme &theme) : theme(theme) {
  setItemDelegate(new CellDelegate(theme, this));
  setShowGrid(false);
  setWordWrap(false);
  setTabKeyNavigation(false);
  setSelectionMode(SingleSelection);
  setSelectionBehavior(SelectRows);
  setHorizontalScrollMode(ScrollPerPixel);
  setVerticalScrollMode(ScrollPerPixel);

  horizontalHeader()->setHighlightSections(false);
  horizontalHeader()->setSectionsClickable(false);
  verticalHeader()->hide();
  verticalHeader()->setMinimumSectionSize(0);
  theme.keepStyled(this, [this] {
    int text = std::max(fontMetrics().height(), QFontMetrics(this->theme.codeFont()).height());
    verticalHeader()->setDefaultSectionSize(text + 6);
    doItemsLayout();
  });
}

void Table::setPlaceholder(const QString &text) {
  placeholder = text;
  viewport()->update();
}

void Table::setDimmed(bool value) {
  dimmed = value;
  viewport()->update();
}

void Table::fitColumns(int wide) {
  horizontalHeader()->setSectionResizeMode(QHeaderView::ResizeToContents);
  horizontalHeader()->setSectionResizeMode(wide, QHeaderView::Stretch);
  horizontalHeader()->setResizeContentsPrecision(100);
}

void Table::paintEvent(QPaintEvent *event) {
  if (model()->rowCount() == 0)
    return paintPlaceholder(viewport(), theme, placeholder);
  QTableView::paintEvent(event);
  if (dimmed)
    paintDimmed(viewport(), theme);
}

} // namespace tilescope::views
