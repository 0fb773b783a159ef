#include "views/code/Peek.h"

#include <QBoxLayout>
#include <QFileInfo>

namespace tilescope::views {

Peek::Peek(const Theme &theme) : view(new SourceEditor(theme)), header(new PaneHeader(theme, {})) {
  view->setAccessibleName("Imported file");
  QToolButton *close = iconButton(theme, "close", "Close (Esc)");
  QToolButton *edit = iconButton(theme, "edit", "Edit this file in a tab");
  header->addButton(close);
  header->addButton(edit);
  connect(close, &QToolButton::clicked, this, &QWidget::hide);
  connect(view, &CodeView::escaped, this, &QWidget::hide);
  connect(edit, &QToolButton::clicked, this, [this] { emit editWanted(Elsewhere(shown)); });
  auto *column = new QVBoxLayout(this);
  column->setContentsMargins(0, 0, 0, 0);
  column->addWidget(stacked({header, view}));
  hide();
}

void Peek::showPlace(const Elsewhere &place, const QString &text, const QList<Finding> &findings) {
  shown = place;
  header->setTitle(QFileInfo(place.path).fileName());
  header->remark()->set(QFileInfo(place.path).path());
  if (view->contents() != text) {
    view->load(text);
    view->setReadOnly(true);
  }
  QList<Finding> here;
  for (Finding finding : findings)
    if (finding.at.path == place.path) {
      finding.span = finding.at.span;
      finding.fix.reset();
      here << finding;
    }
  view->setFindings(here);
  show();
  // The view must have its height before it can put the place in the middle.
  QMetaObject::invokeMethod(
      this, [this] { view->follow({shown.span}, Scroll::Yes); }, Qt::QueuedConnection);
}

} // namespace tilescope::views
