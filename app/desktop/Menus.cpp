#include "app/desktop/Menus.h"

#include "app/desktop/MainWindow.h"
#include "app/desktop/files/Examples.h"

#include <QActionGroup>
#include <QApplication>
#include <QMenuBar>
#include <QMessageBox>

namespace tilescope::desktop {
namespace {

using views::FindBar;

QAction *add(QMenu *menu, const QString &text, const QKeySequence &keys,
             const std::function<void()> &act) {
  QAction *action = menu->addAction(text);
  action->setShortcut(keys);
  QObject::connect(action, &QAction::triggered, menu, act);
  return action;
}

void fillFileMenu(QMenu *menu, MainWindow &window) {
  Document &document = window.document;
  add(menu, "&New", QKeySequence::New, [&] { document.openUntitled("untitled.py", {}); });
  add(menu, "&Open…", QKeySequence::Open, [&] { document.chooseAndOpen(); });
  add(menu, "&Save", QKeySequence::Save, [&] { document.save(); });
  add(menu, "Save &As…", Qt::CTRL | Qt::SHIFT | Qt::Key_S, [&] { document.saveAs(); });
  menu->addSeparator();
  add(menu, "&Quit", Qt::CTRL | Qt::Key_Q, [&] { window.close(); });
}

void addClipboardActions(QMenu *menu, views::SourceEditor *editor) {
  // Each widget handles these keys itself, so the menu only names them.
  auto forFocus = [&](const QString &text, QKeySequence::StandardKey keys, const char *slot) {
    add(menu, text, keys, [editor, slot] {
      QWidget *focus = QApplication::focusWidget();
      bool hasSlot = focus && focus->metaObject()->indexOfSlot(QByteArray(slot) + "()") >= 0;
      QMetaObject::invokeMethod(hasSlot ? focus : editor, slot);
    })->setShortcutContext(Qt::WidgetShortcut);
  };
  forFocus("&Undo", QKeySequence::Undo, "undo");
  forFocus("Re&do", QKeySequence::Redo, "redo");
  menu->addSeparator();
  forFocus("Cu&t", QKeySequence::Cut, "cut");
  forFocus("&Copy", QKeySequence::Copy, "copy");
  forFocus("&Paste", QKeySequence::Paste, "paste");
  forFocus("Select &All", QKeySequence::SelectAll, "selectAll");
}

void fillEditMenu(QMenu *menu, Panes &panes) {
  addClipboardActions(menu, panes.editor);
  menu->addSeparator();
  add(menu, "&Find…", QKeySequence::Find, [&] {
    auto *code = qobject_cast<QsciScintilla *>(QApplication::focusWidget());
    panes.focusedFindBar()->open(FindBar::Mode::Find, code ? code->selectedText() : QString());
  });
  add(menu, "Find &Next", Qt::Key_F3, [&] { panes.focusedFindBar()->step(views::Step::Next); });
  add(menu, "Find Pre&vious", Qt::SHIFT | Qt::Key_F3,
      [&] { panes.focusedFindBar()->step(views::Step::Previous); });
  add(menu, "&Replace…", Qt::CTRL | Qt::Key_H,
      [&] { panes.editorFindBar->open(FindBar::Mode::Replace, panes.editor->selectedText()); });
  menu->addSeparator();
  add(menu, "Toggle Co&mment", Qt::CTRL | Qt::Key_Slash, [&] { panes.editor->toggleComment(); });
}

void addLookActions(QMenu *menu, views::Theme &theme) {
  auto *themes = new QActionGroup(menu);
  for (auto [text, name] : {std::pair("&Light Theme", "light"), std::pair("&Dark Theme", "dark")}) {
    QAction *action = themes->addAction(add(menu, text, {}, [&theme, name] { theme.load(name); }));
    action->setCheckable(true);
    action->setChecked(theme.name() == name);
  }
  menu->addSeparator();
  add(menu, "Lar&ger Text", {}, [&] {
    theme.setCodeSize(theme.codeSize() + 1);
  })->setShortcuts({Qt::CTRL | Qt::Key_Plus, Qt::CTRL | Qt::Key_Equal});
  add(menu, "&Smaller Text", Qt::CTRL | Qt::Key_Minus,
      [&] { theme.setCodeSize(theme.codeSize() - 1); });
  add(menu, "&Normal Text", Qt::CTRL | Qt::Key_0,
      [&] { theme.setCodeSize(views::Theme::defaultCodeSize); });
}

void fillViewMenu(QMenu *menu, MainWindow &window) {
  Panes &panes = window.panes;
  for (views::Pane *pane : panes.docks())
    menu->addAction(pane->toggleViewAction());
  add(menu, "&Reset Panes", {}, [&] { panes.arrange(); });
  menu->addSeparator();
  addLookActions(menu, window.theme);
  auto isWrapped = [&panes] { return panes.editor->wrapMode() != QsciScintilla::WrapNone; };
  QAction *wrap = add(menu, "&Wrap Long Lines", Qt::ALT | Qt::Key_Z, [&panes, isWrapped] {
    panes.editor->setWrapMode(isWrapped() ? QsciScintilla::WrapNone : QsciScintilla::WrapWord);
  });
  wrap->setCheckable(true);
  wrap->setChecked(isWrapped());
}

void fillExamplesMenu(QMenu *menu, Document &document) {
  for (const Example &example : examples())
    add(menu, QString(example.title).replace("&", "&&"), {}, [&document, example] {
      document.openUntitled(example.fileName, example.text);
    })->setObjectName(example.fileName);
}

void fillHelpMenu(QMenu *menu, QWidget &window) {
  add(menu, "&Reading the Window", QKeySequence::HelpContents, [&] {
    QMessageBox::about(
        &window, "Reading the Window",
        "<p><b>▲</b> marks an implicit upcast and <b>▼</b> an implicit narrowing, in the source "
        "and "
        "in every pane. Findings lists them.</p>"
        "<p>After each line is the type that it assigns. Hover over an expression for its own.</p>"
        "<p>Click in any pane to see the matching parts of the others.</p>"
        "<p>Types follow the chosen rules. TTGIR, PTX, registers and times come from Tilescope's "
        "own back end, and will differ from Triton's.</p>");
  });
  add(menu, "&About Tilescope", {}, [&] {
    QMessageBox::about(&window, "About Tilescope",
                       "<h3>Tilescope " + QApplication::applicationVersion() +
                           "</h3><p>Type a tile kernel, see every stage, and run it.</p>");
  });
}

} // namespace

void addMenus(MainWindow &window) {
  QMenuBar *bar = window.menuBar();
  fillFileMenu(bar->addMenu("&File"), window);
  fillEditMenu(bar->addMenu("&Edit"), window.panes);
  fillViewMenu(bar->addMenu("&View"), window);
  bar->addMenu("&Run")->addActions(
      {window.bar->run, window.bar->time, window.bar->exportMenu, window.status->cancel});
  fillExamplesMenu(bar->addMenu("E&xamples"), window.document);
  fillHelpMenu(bar->addMenu("&Help"), window);
}

} // namespace tilescope::desktop
