// Findings with their causes, costs and fixes; rule sets; the probe and the sweep.

#include "tests/gui/WindowTest.h"

namespace tilescope::desktop {
namespace {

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
