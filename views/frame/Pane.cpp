#include "views/frame/Pane.h"

#include <QBoxLayout>

namespace tilescope::views {

PaneHeader::PaneHeader(const Theme &theme, const QString &text)
    : row(new QHBoxLayout(this)), title(plainLabel("paneTitle")),
      remarkLine(new StatusLine(theme)) {
  setObjectName("paneHeader");
  setSizePolicy(QSizePolicy::Preferred, QSizePolicy::Fixed);
  title->setText(text);
  row->setContentsMargins(10, 0, 4, 0);
  row->setSpacing(0);
  row->addWidget(title);
  row->addSpacing(10);
  row->addWidget(remarkLine, 1);
}

void PaneHeader::replaceTitle(QWidget *widget) {
  title->hide();
  row->setContentsMargins(2, 0, 4, 0);
  row->insertWidget(0, widget, 0, Qt::AlignBottom);
}

void PaneHeader::addButton(QWidget *button) {
  row->insertWidget(row->indexOf(remarkLine) + 1, button);
}

QSize PaneHeader::sizeHint() const { return {200, std::max(28, fontMetrics().height() + 12)}; }

Pane::Pane(const Theme &theme, const QString &id, const QString &title, QWidget *view)
    : QDockWidget(title), theme(theme), view(view), strip(new PaneHeader(theme, title)) {
  setObjectName(id);
  setTitleBarWidget(strip);
  setWidget(stacked({view}));
  view->setAccessibleName(title);
  QToolButton *closeButton = iconButton(theme, "close", "Close (the View menu brings it back)");
  connect(closeButton, &QToolButton::clicked, this, &QWidget::close);
  strip->addButton(closeButton);
}

void Pane::makeSearchable(Searchable *target) {
  auto *bar = new FindBar(theme, view, target);
  widget()->layout()->addWidget(bar);
  QToolButton *button = iconButton(theme, "search", "Find in this pane (Ctrl+F)");
  connect(button, &QToolButton::clicked, bar, [bar] { bar->open(FindBar::Mode::Find); });
  strip->addButton(button);
}

Banner::Banner(const Theme &theme) : label(plainLabel()) {
  setObjectName("banner");
  setSizePolicy(QSizePolicy::Preferred, QSizePolicy::Maximum);
  label->setWordWrap(true);
  label->setTextInteractionFlags(Qt::TextSelectableByMouse);
  QToolButton *close = iconButton(theme, "close", "Dismiss");
  connect(close, &QToolButton::clicked, this, &QWidget::hide);
  auto *row = new QHBoxLayout(this);
  row->setContentsMargins(10, 6, 4, 6);
  row->addWidget(label, 1);
  row->addWidget(close, 0, Qt::AlignTop);
  hide();
}

void Banner::tell(const QString &message) {
  label->setText(message);
  show();
}

QWidget *stacked(std::initializer_list<QWidget *> parts) {
  auto *widget = new QWidget;
  auto *column = new QVBoxLayout(widget);
  column->setContentsMargins(0, 0, 0, 0);
  column->setSpacing(0);
  for (QWidget *part : parts)
    column->addWidget(part);
  return widget;
}

} // namespace tilescope::views
