#include "app/desktop/Panes.h"

#include "views/Wording.h"

#include <QApplication>
#include <QMainWindow>
#include <QStackedWidget>
#include <QTabBar>

namespace tilescope::desktop {

using namespace views;

Panes::Panes(QMainWindow &window, const Theme &theme)
    : editor(new SourceEditor(theme)), editorHeader(new PaneHeader(theme, {})),
      editorFindBar(new FindBar(theme, editor, editor)), banner(new Banner(theme)),
      ast(new AstView(theme)), astPane(new Pane(theme, "astPane", "AST", ast)),
      arguments(new ArgumentsView(theme)),
      argumentsPane(new Pane(theme, "argumentsPane", "Arguments", arguments)),
      findings(new FindingsView(theme)), results(new ResultsView(theme)),
      timing(new TimingView(theme)), tabs(new QTabBar), window(window), theme(theme) {
  makeEditor();
  astPane->makeSearchable(ast);
  QString ours = "Tilescope's back end, not Triton's";
  addStage("typed", "Typed IR", IrSyntax::Mlir, {});
  addStage("ttgir", "TTGIR", IrSyntax::Mlir, ours);
  addStage("ptx", "PTX", IrSyntax::Ptx, ours);
  makeReports();

  QToolButton *reset = iconButton(theme, "reset", "Drop your value for this argument (Delete)");
  QObject::connect(reset, &QToolButton::clicked, arguments, &ArgumentsView::resetCurrent);
  argumentsPane->header()->addButton(reset);
  window.setDockOptions(QMainWindow::AllowNestedDocks | QMainWindow::AllowTabbedDocks);
}

void Panes::makeEditor() {
  FindBar *bar = editorFindBar;
  window.setCentralWidget(stacked({editorHeader, banner, editor, bar}));
  QToolButton *find = iconButton(theme, "search", "Find (Ctrl+F) and replace (Ctrl+H)");
  editorHeader->addButton(find);
  QObject::connect(find, &QToolButton::clicked, bar, [bar] { bar->open(FindBar::Mode::Replace); });
  QObject::connect(bar, &FindBar::replaceRequested, editor, &SourceEditor::replaceMatch);
  QObject::connect(bar, &FindBar::replaceAllRequested, editor, &SourceEditor::replaceAll);
  QObject::connect(editor, &CodeView::escaped, bar, &FindBar::dismiss);
}

void Panes::addStage(const QString &name, const QString &title, IrSyntax syntax,
                     const QString &remark) {
  auto *view = new StageView(theme, syntax);
  view->setObjectName(name);
  auto *pane = new Pane(theme, name + "Pane", title, view);
  pane->makeSearchable(view);
  QObject::connect(view, &CodeView::escaped, pane->findChild<FindBar *>(), &FindBar::dismiss);
  auto counter = [&](Mark mark) {
    auto *button = new QToolButton;
    button->setObjectName("markCount");
    button->setProperty("mark", tone(mark));
    button->setToolTip("Go to the next " + tone(mark));
    button->setFocusPolicy(Qt::NoFocus);
    QObject::connect(button, &QToolButton::clicked, view, [view, mark] { view->goToNext(mark); });
    pane->header()->addButton(button);
    return button;
  };
  QToolButton *narrowings = counter(Mark::Narrowing);
  stages.append({name, view, pane, remark, counter(Mark::Upcast), narrowings});
}

void Panes::makeReports() {
  auto *pages = new QStackedWidget;
  for (auto [title, page] : std::initializer_list<std::pair<const char *, QWidget *>>{
           {"Findings", findings}, {"Results", results}, {"Timing", timing}}) {
    tabs->addTab(title);
    pages->addWidget(page);
  }
  tabs->setDrawBase(false);
  tabs->setUsesScrollButtons(false);
  QObject::connect(tabs, &QTabBar::currentChanged, pages, &QStackedWidget::setCurrentIndex);
  reportsPane = new Pane(theme, "reportsPane", "Findings, Results and Timing", pages);
  reportsPane->header()->replaceTitle(tabs);
}

QList<Pane *> Panes::docks() const {
  return {astPane, stages[0].pane, stages[1].pane, stages[2].pane, argumentsPane, reportsPane};
}

void Panes::arrange() {
  Pane *typed = stages[0].pane;
  Pane *ttgir = stages[1].pane;
  Pane *ptx = stages[2].pane;
  for (Pane *pane : docks()) {
    pane->setFloating(false);
    window.removeDockWidget(pane);
  }
  window.addDockWidget(Qt::RightDockWidgetArea, astPane);
  window.splitDockWidget(astPane, ttgir, Qt::Vertical);
  window.splitDockWidget(astPane, typed, Qt::Horizontal);
  window.splitDockWidget(ttgir, ptx, Qt::Horizontal);
  window.addDockWidget(Qt::BottomDockWidgetArea, argumentsPane);
  window.splitDockWidget(argumentsPane, reportsPane, Qt::Horizontal);
  for (Pane *pane : docks())
    pane->show();

  auto wide = [this](int percent) { return window.width() * percent / 100; };
  auto high = [this](int percent) { return window.height() * percent / 100; };
  window.resizeDocks({astPane, typed, ttgir, ptx, argumentsPane, reportsPane},
                     {wide(19), wide(38), wide(32), wide(25), wide(33), wide(67)}, Qt::Horizontal);
  window.resizeDocks({astPane, ttgir, argumentsPane}, {high(32), high(32), high(25)}, Qt::Vertical);
}

void Panes::showTab(Tab tab) {
  tabs->setCurrentIndex(int(tab));
  reportsPane->show();
  reportsPane->raise();
}

FindBar *Panes::focusedFindBar() const {
  for (Pane *pane : docks())
    if (auto *bar = pane->findChild<FindBar *>(); bar && pane->isAncestorOf(qApp->focusWidget()))
      return bar;
  return editorFindBar;
}

} // namespace tilescope::desktop
