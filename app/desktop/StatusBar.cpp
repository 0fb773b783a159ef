#include "app/desktop/StatusBar.h"

#include <QAction>
#include <QBoxLayout>
#include <QProgressBar>

namespace tilescope::desktop {

StatusBar::StatusBar(const views::Theme &theme)
    : compileStatus(new views::StatusLine(theme)), taskStatus(new views::StatusLine(theme)),
      pinStatus(new views::StatusLine(theme)), cancel(new QAction("&Cancel", this)),
      progress(new QWidget), caret(views::plainLabel("muted")) {
  cancel->setShortcut(Qt::SHIFT | Qt::Key_F5);
  auto *bar = new QProgressBar;
  bar->setRange(0, 0);
  bar->setTextVisible(false);
  bar->setFixedWidth(110);
  auto *button = new QToolButton;
  button->setDefaultAction(cancel);
  button->setFixedHeight(compileStatus->minimumSizeHint().height());
  auto *row = new QHBoxLayout(progress);
  row->setContentsMargins(0, 0, 0, 0);
  row->addWidget(bar, 0, Qt::AlignVCenter);
  row->addWidget(button);
  caret->setAlignment(Qt::AlignRight | Qt::AlignVCenter);
  caret->setMinimumWidth(fontMetrics().horizontalAdvance("Ln 9999, Col 999"));

  setSizeGripEnabled(false);
  setContentsMargins(6, 0, 8, 0);
  addPermanentWidget(compileStatus, 1);
  addPermanentWidget(pinStatus);
  addPermanentWidget(taskStatus);
  addPermanentWidget(progress);
  addPermanentWidget(caret);

  slowCompile.setSingleShot(true);
  connect(&slowCompile, &QTimer::timeout, this, [this] {
    isCompileSlow = true;
    compileStatus->set("Compiling…");
    showProgress();
  });
  setCaret(1, 1);
  showProgress();
}

void StatusBar::setCompiling(bool compiling) {
  if (compiling)
    return slowCompile.start(600);
  slowCompile.stop();
  isCompileSlow = false;
  showProgress();
}

void StatusBar::setTask(const QString &description) {
  hasTask = true;
  taskStatus->set(description);
  showProgress();
}

void StatusBar::endTask(const QString &outcome, const QString &icon) {
  hasTask = false;
  taskStatus->set(outcome, icon);
  showProgress();
}

void StatusBar::setCaret(int line, int column) {
  caret->setText(QString("Ln %1, Col %2").arg(line).arg(column));
}

void StatusBar::showProgress() {
  progress->setVisible(hasTask || isCompileSlow);
  cancel->setEnabled(hasTask || isCompileSlow);
}

} // namespace tilescope::desktop
