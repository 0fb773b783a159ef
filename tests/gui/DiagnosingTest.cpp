// Findings with their causes, costs and fixes; rule sets; the probe and the sweep.

#include "tests/gui/WindowTest.h"

namespace tilescope::desktop {
namespace {

using testing::IsEmpty;
using testing::Not;
using views::FindingsModel;

class Diagnosing : public WindowTest {
protected:
  /// Clicks in the first row of Findings that holds `text`.
  void clickFinding(const QString &text, int column = FindingsModel::MessageColumn) {
    QStringList rows = findings().split('\n');
    auto row = std::ranges::find_if(rows, [&](const QString &one) { return one.contains(text); });
    ASSERT_NE(row, rows.end()) << qPrintable(findings());
    click(*panes().findings, panes().findings->model()->index(int(row - rows.begin()), column));
    settle();
  }
};

TEST_F(Diagnosing, AFindingInAnImportedHelperOpensThereWithTheCallsThatLedToIt) {
  write("helpers.py", "import triton\nimport triton.language as tl\n\n\n"
                      "@triton.jit\ndef inner(v):\n    return tl.exp(v)\n\n\n"
                      "@triton.jit\ndef outer(v):\n    return inner(v) + 1\n");
  startWith("from helpers import outer\n" +
            QByteArray(scaleScript).replace("x.to(tl.float32) * 2", "outer(x)"));
  EXPECT_THAT(linesMarked(editor(), LineMark::Error), says("outer(x)"));
  clickFinding("helpers.py:7");
  views::SourceEditor &helper = *panes().peek->view;
  EXPECT_THAT(linesMarked(helper, LineMark::Error), says("tl.exp(v)"));
  EXPECT_TRUE(helper.isLineInView(7));
  screenshot("imported");
  clickFinding("helpers.py:12");
  EXPECT_THAT(linesMarked(helper, LineMark::LinkedEdge), says("inner(v) + 1"));

  clickFinding("helpers.py:7");
  press(Qt::Key_Return);
  EXPECT_EQ(window->documents.name(), "helpers.py");
  EXPECT_EQ(editor().caretLine(), 7);
  typeAfter("tl.exp(v", ".to(tl.float32)");
  press(Qt::CTRL | Qt::Key_S);
  press(Qt::CTRL | Qt::Key_W);
  settle();
  EXPECT_EQ(notesAfter("outer(x)"), "fp32[256]");
}

TEST_F(Diagnosing, AFindingSaysWhyAndWhatItCosts) {
  start();
  EXPECT_THAT(findings(), says("| cost |"));
  EXPECT_THAT(findings(), says("Results stay bit-identical"));
  clickFinding("| why |");
  EXPECT_THAT(editor().linesMarked(LineMark::LinkedEdge), Not(IsEmpty()));
  screenshot("why");
  clickFinding("avoidable-upcast", FindingsModel::FoldColumn);
  EXPECT_THAT(findings(), Not(says("| why |")));
  press(Qt::Key_Right);
  EXPECT_THAT(findings(), says("| why |"));
}

TEST_F(Diagnosing, AFixIsOneKeyAndOneUndoStep) {
  start();
  QString before = editor().text();
  press(Qt::Key_F8);
  press(Qt::CTRL | Qt::Key_Period);
  settle();
  EXPECT_EQ(notesAfter("tl.maximum"), "u16[2048]");
  EXPECT_EQ(findings(), "");
  EXPECT_THAT(window->status->taskStatus->text(), says("bit-identical"));
  press(Qt::CTRL | Qt::Key_Z);
  EXPECT_EQ(editor().text(), before);

  // The key comes before the compiler has seen the text that it is to change.
  editor().insertAt("# größe\n", 0, 0);
  press(Qt::CTRL | Qt::Key_Period);
  settle();
  EXPECT_EQ(notesAfter("tl.maximum"), "u16[2048]");
  press(Qt::CTRL | Qt::Key_Z);
  settle();
  clickFinding("avoidable-upcast", FindingsModel::FixColumn);
  EXPECT_EQ(notesAfter("tl.maximum"), "u16[2048]");
}

TEST_F(Diagnosing, RulesAreChosenAndTheLinesThatDifferFollowTheText) {
  start();
  ASSERT_EQ(choices("rules").size(), 3);
  choose("launch", "literal");
  EXPECT_EQ(notesAfter("pixels + 156"), "u16[2048]");
  command("compare rules 3.1");
  EXPECT_THAT(textOf(*panes().rules->table()),
              says("res = pixels + 156 | type of res | u16[2048] | i32[2048]"));
  click(*panes().rules->table(), panes().rules->table()->model()->index(0, 1));
  EXPECT_THAT(linesMarked(editor(), LineMark::LinkedEdge), says("pixels + 156"));
  screenshot("rules");

  choose("rules", "Triton 3.1");
  EXPECT_THAT(notesAfter("pixels + 156"), says("i32[2048]"));
  EXPECT_THAT(textOf(*panes().rules->table()), says("i32[2048] | u16[2048]"));
  editor().replaceAll({"pixels + 156"}, "pixels + pixels");
  settle();
  EXPECT_THAT(panes().rules->summary(), says("the same types and values"));
}

TEST_F(Diagnosing, TheNarrowSwitchRemovesTheUpcastAndKeepsTheResult) {
  start();
  choose("device", "CPU");
  clickButton(window->bar->run);
  QString before = arrays();
  command("remove needless upcasts");
  EXPECT_THAT(stage("ttgir").text(), Not(says("arith.extui")));
  EXPECT_THAT(panes().results->summary(), says("before the last change"));
  screenshot("narrowed");
  clickButton(window->bar->run);
  EXPECT_EQ(arrays(), before);
  command("remove needless upcasts");
  EXPECT_THAT(stage("ttgir").text(), says("arith.extui"));
}

TEST_F(Diagnosing, ASilencedFindingGoesAndItsConversionStaysMarked) {
  start();
  clickFinding("avoidable-upcast", FindingsModel::SilenceColumn);
  EXPECT_THAT(editor().text(), says("156)  # tilescope: ignore[avoidable-upcast]\n"));
  EXPECT_EQ(findings(), "");
  EXPECT_THAT(notesAfter("tl.maximum"), says("u16 → i32"));
  press(Qt::CTRL | Qt::Key_Z);
  press(Qt::CTRL | Qt::Key_Comma);
  settle();
  EXPECT_EQ(editor().text().count("tilescope: ignore"), 1);
}

TEST_F(Diagnosing, TheProbeShowsEachLinesErrorAndGoesToTheGuiltyOne) {
  startWith(QByteArray(scaleScript)
                .replace("    y = x.to(tl.float32) * 2",
                         "    third = x / 3\n    coarse = third.to(tl.bfloat16)\n"
                         "    y = coarse.to(tl.float32) * 2"));
  press(Qt::Key_F7);
  settle();
  EXPECT_THAT(panes().precision->summary(), says("line 11"));
  EXPECT_THAT(linesMarked(editor(), LineMark::LinkedEdge), says("coarse = third"));
  EXPECT_THAT(notesAfter("coarse = "), testing::AllOf(says("bf16 error 1."), says("e-3")));
  EXPECT_TRUE(panes().tabs->rect().contains(panes().tabs->tabRect(int(Tab::Precision)).center()));
  screenshot("probe");

  typeAfter("x / 3", "\nbig = x * x");
  EXPECT_EQ(notesAfter("coarse = "), "bf16[256]");
  EXPECT_THAT(panes().precision->summary(), says("before the last change"));
  press(Qt::Key_F7);
  settle();
  EXPECT_EQ(notesAfter("big = "), "fp16 overflow");
}

TEST_F(Diagnosing, TheSweepHasAColumnForEachDtypeAndFollowsTheText) {
  startWith(scaleScript);
  press(Qt::SHIFT | Qt::Key_F7);
  settle();
  auto cell = [this](const QString &name, const QString &dtype) {
    const QAbstractItemModel &table = *panes().dtypes->table()->model();
    QModelIndex row =
        table.match(table.index(0, 1), Qt::DisplayRole, name, 1, Qt::MatchExactly).value(0);
    for (int column = 2; column < table.columnCount(); ++column)
      if (table.headerData(column, Qt::Horizontal).toString() == dtype)
        return row.siblingAtColumn(column).data().toString();
    return QString();
  };
  EXPECT_EQ(cell("x", "bf16"), "bf16");
  EXPECT_EQ(cell("y", "bf16"), "fp32");
  typeAfter("* 2", "\ntop = tl.maximum(x, 1)");
  EXPECT_EQ(cell("top", "i8"), "i32");
  editor().replaceAll({"tl.maximum(x, 1)"}, "tl.exp(x)");
  settle();
  EXPECT_EQ(cell("compile-error", "fp16"), "refused");
  EXPECT_EQ(cell("compile-error", "fp32"), "");
  screenshot("dtypes");
}

} // namespace
} // namespace tilescope::desktop
