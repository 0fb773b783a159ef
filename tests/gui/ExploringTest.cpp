// Reading a kernel: types, upcasts, and the links between the panes.

#include "app/desktop/files/Examples.h"
#include "tests/gui/WindowTest.h"

namespace tilescope::desktop {
namespace {

using Exploring = WindowTest;
using testing::IsEmpty;
using testing::Not;

TEST_F(Exploring, FirstStartShowsTheUint16ExampleCompiledInFourPanes) {
  start();
  EXPECT_EQ(window->documents.name(), "uint16_upcast.py");
  EXPECT_EQ(window->size(), QSize(1440, 900));
  EXPECT_THAT(panes().ast->model()->index(0, 0).data().toString(), says("FunctionDef"));
  EXPECT_THAT(stage("typed").text(), says("u16["));
  EXPECT_THAT(stage("ttgir").text(), says("#ttg.blocked"));
  EXPECT_THAT(stage("ptx").text(), says(".entry"));
  for (QAbstractScrollArea *view :
       QList<QAbstractScrollArea *>{panes().ast, &stage("typed"), &stage("ttgir"), &stage("ptx")}) {
    EXPECT_GT(view->viewport()->visibleRegion().boundingRect().width(), 240);
    EXPECT_GT(view->viewport()->visibleRegion().boundingRect().height(), 220);
  }
  for (const StagePane &backEnd : panes().stages.mid(2))
    EXPECT_THAT(backEnd.pane->header()->remark()->text(), says("not Triton's"));
  EXPECT_THAT(window->status->compileStatus->text(), says("not Triton's"));
  screenshot("first-start");
}

TEST_F(Exploring, TwoOfTheExamplesFourLaunchesWidenU16ToI32) {
  start();
  ASSERT_EQ(choices("launch").size(), 4);
  int widened = 0;
  for (const QString &launch : choices("launch")) {
    SCOPED_TRACE(qPrintable(launch));
    choose("launch", launch);
    QList<int> lines = editor().linesMarked(LineMark::Upcast);
    if (!findings().contains("u16 → i32")) {
      EXPECT_THAT(lines, IsEmpty());
      EXPECT_THAT(stage("ttgir").linesMarked(LineMark::Upcast), IsEmpty());
      continue;
    }
    ++widened;
    ASSERT_EQ(lines.size(), 1);
    QString notes = notesAfter(editor().text(lines.first() - 1));
    EXPECT_TRUE(notes.startsWith("i32[") && notes.endsWith("▲ u16 → i32")) << qPrintable(notes);
    EXPECT_THAT(linesMarked(stage("typed"), LineMark::Upcast), says("i32"));
    EXPECT_THAT(linesMarked(stage("ttgir"), LineMark::Upcast), says("arith.extui"));
  }
  EXPECT_EQ(widened, 2);
}

TEST_F(Exploring, EveryExampleHasATitleAndCompiles) {
  start();
  ASSERT_GT(examples().size(), 1);
  for (const Example &example : examples()) {
    SCOPED_TRACE(qPrintable(example.fileName));
    EXPECT_NE(example.title, example.fileName);
    window->findChild<QAction *>(example.fileName)->trigger();
    settle();
    EXPECT_EQ(editor().text(), example.text);
    EXPECT_THAT(window->status->compileStatus->text(), says("Compiled"));
    EXPECT_THAT(stage("ptx").text(), says(".entry"));
  }
}

TEST_F(Exploring, TypingChangesTheTypesAndTheStages) {
  startWith(scaleScript);
  EXPECT_EQ(notesAfter("x = tl.load"), "fp16[256]");
  EXPECT_EQ(notesAfter("y = x"), "fp32[256]");
  EXPECT_EQ(findings(), "");

  typeAfter("* 2", "\ny = y + x");
  EXPECT_THAT(editor().text(), says("* 2\n    y = y + x\n"));
  EXPECT_EQ(notesAfter("y + x"), "fp32[256] ▲ fp16 → fp32");
  EXPECT_THAT(stage("ttgir").text(), says("arith.addf"));
  EXPECT_THAT(stage("ptx").text(), says("cvt.f32.f16"));
}

TEST_F(Exploring, NarrowingHasItsOwnMark) {
  startWith(QByteArray(scaleScript).replace("torch.float32", "torch.float16"));
  EXPECT_EQ(notesAfter("tl.store"), "▼ fp32 → fp16");
  EXPECT_THAT(linesMarked(editor(), LineMark::Narrowing), says("tl.store"));
  EXPECT_THAT(linesMarked(stage("ttgir"), LineMark::Narrowing), says("arith.truncf"));
  EXPECT_THAT(linesMarked(stage("ptx"), LineMark::Narrowing), says("cvt.rn.f16"));
  screenshot("narrowing");
}

TEST_F(Exploring, HoverGivesTheTypeOfAnExpressionAfterTextThatIsNotAscii) {
  startWith(QByteArray(scaleScript).replace("    y = x.to", "    größe = 1; y = x.to"));
  EXPECT_EQ(hover(editor(), "x.to"), "x: fp16[256]");
  EXPECT_EQ(hover(editor(), "< n)"), "offsets < n: i1[256]");
}

TEST_F(Exploring, AClickInAnyPaneMarksAndScrollsTheOthers) {
  startWith(scaleScript);
  auto expectLinked = [this](const char *source, const char *ttgir, const char *ptx) {
    for (auto [view, text] : {std::pair<views::CodeView *, const char *>(&stage("typed"), source),
                              {&stage("ttgir"), ttgir},
                              {&stage("ptx"), ptx}}) {
      ASSERT_THAT(linesMarked(*view, LineMark::LinkedEdge), says(text));
      EXPECT_TRUE(view->hasFocus() ||
                  view->isLineInView(view->linesMarked(LineMark::LinkedEdge).first()));
    }
  };
  click(editor(), find(editor(), "store("));
  expectLinked("store", "tt.store", "st.global");

  click(stage("ptx"), find(stage("ptx"), "ld.global"));
  expectLinked("load", "tt.load", "ld.global");
  EXPECT_THAT(linesMarked(editor(), LineMark::LinkedEdge), says("x = tl.load"));
  EXPECT_THAT(panes().ast->currentIndex().data().toString(), says("Call"));
  EXPECT_THAT(linesMarked(stage("ttgir"), LineMark::LinkedEdge), Not(says("tt.store")));
  screenshot("linked");

  click(stage("ttgir"), find(stage("ttgir"), "arith.extf"));
  EXPECT_THAT(linesMarked(editor(), LineMark::LinkedEdge), says("y = x.to"));
  EXPECT_THAT(linesMarked(stage("ptx"), LineMark::LinkedEdge), says("cvt.f32.f16"));

  click(stage("typed"), find(stage("typed"), "store"));
  EXPECT_THAT(linesMarked(editor(), LineMark::LinkedEdge), says("tl.store"));

  QAbstractItemModel &tree = *panes().ast->model();
  QModelIndexList assignments = tree.match(tree.index(0, 0), Qt::DisplayRole, "Assign", -1,
                                           Qt::MatchStartsWith | Qt::MatchRecursive);
  ASSERT_EQ(assignments.size(), 3);
  click(*panes().ast, assignments[1]);
  expectLinked("load", "tt.load", "ld.global");
}

TEST_F(Exploring, AFindingLeadsToItsPlace) {
  start();
  click(*panes().findings,
        panes().findings->model()->index(0, views::FindingsModel::MessageColumn));
  EXPECT_THAT(linesMarked(stage("ttgir"), LineMark::LinkedEdge), says("arith.extui"));
  press(Qt::Key_Return);
  EXPECT_TRUE(editor().hasFocus());
  EXPECT_EQ(editor().caretLine(), find(editor(), "tl.maximum").line);
}

TEST_F(Exploring, ClickingInAnotherKernelBringsItIntoView) {
  startWith(QByteArray(scaleScript) + "\n\n@triton.jit\ndef clear(out_ptr):\n"
                                      "    tl.store(out_ptr + tl.arange(0, 64), 0.0)\n");
  EXPECT_EQ(choices("kernel"), QStringList({"scale", "clear"}));
  click(editor(), find(editor(), "0, 64"));
  settle();
  EXPECT_THAT(stage("ptx").text(), says(".entry clear"));
  EXPECT_THAT(textOf(*panes().arguments), says("guessed"));
  choose("kernel", "scale");
  EXPECT_THAT(stage("ptx").text(), says(".entry scale"));
}

TEST_F(Exploring, TtirLlvmIrAndSassOpenBesideTheirNeighboursAndAreLinked) {
  startWith(scaleScript);
  for (auto [title, name, store] : {std::tuple("TTIR", "ttir", "tt.store"),
                                    {"LLVM IR", "llvm", "st"},
                                    {"SASS", "sass", "STG"}}) {
    SCOPED_TRACE(title);
    EXPECT_EQ(stage(name).text(), "");
    command(QString("view ") + title);
    if (findings().contains("nvdisasm"))
      GTEST_SKIP() << qPrintable(findings());
    EXPECT_TRUE(stage(name).hasFocus());
    click(editor(), find(editor(), "store("));
    EXPECT_THAT(linesMarked(stage(name), LineMark::LinkedEdge), says(store));
  }
  click(stage("sass"), find(stage("sass"), "LDG"));
  EXPECT_THAT(linesMarked(editor(), LineMark::LinkedEdge), says("tl.load"));
  screenshot("more-stages");

  ASSERT_TRUE(window->close());
  start();
  EXPECT_THAT(stage("sass").text(), says("STG"));
}

TEST_F(Exploring, TheArchitectureCanBeChosen) {
  startWith(scaleScript);
  choose("arch", "sm_80");
  EXPECT_THAT(stage("ptx").text(), says(".target sm_80"));
}

TEST_F(Exploring, EachPaneHasItsOwnSearch) {
  startWith(scaleScript);
  stage("ptx").setFocus();
  press(Qt::CTRL | Qt::Key_F);
  type("st.global");
  EXPECT_EQ(stage("ptx").selectedText(), "st.global");
  EXPECT_THAT(linesMarked(editor(), LineMark::LinkedEdge), says("tl.store"));
  press(Qt::Key_Escape);
  EXPECT_TRUE(stage("ptx").hasFocus());

  panes().ast->setFocus();
  press(Qt::CTRL | Qt::Key_F);
  type("compare\n");
  EXPECT_THAT(panes().ast->currentIndex().data().toString(), says("Compare"));
}

TEST_F(Exploring, TheArrangementThemeAndFileAreRemembered) {
  startWith(scaleScript);
  panes().astPane->close();
  window->addDockWidget(Qt::LeftDockWidgetArea, panes().argumentsPane);
  theme.load("dark");
  screenshot("dark");
  ASSERT_TRUE(window->close());
  theme.load("light");

  start();
  EXPECT_EQ(theme.name(), "dark");
  EXPECT_EQ(window->documents.path(), path("kernel.py"));
  EXPECT_TRUE(panes().astPane->isHidden());
  EXPECT_EQ(window->dockWidgetArea(panes().argumentsPane), Qt::LeftDockWidgetArea);
  panes().arrange();
  EXPECT_TRUE(panes().astPane->isVisible());
  EXPECT_EQ(window->dockWidgetArea(panes().argumentsPane), Qt::BottomDockWidgetArea);
}

} // namespace
} // namespace tilescope::desktop
