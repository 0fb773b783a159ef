#include "compiler/support/SourceFile.h"

#include <gtest/gtest.h>

namespace tilescope {
namespace {

TEST(SourceFile, SplitsAtEveryKindOfLineEnd) {
  SourceFile file("a.py", "one\r\ntwo\rthree\nfour");
  ASSERT_EQ(file.lineCount(), 4);
  EXPECT_EQ(file.line(1), "one");
  EXPECT_EQ(file.line(2), "two");
  EXPECT_EQ(file.line(4), "four");
  EXPECT_EQ(file.line(5), "");
  EXPECT_EQ(file.positionAt(10), (Position{3, 2}));
  EXPECT_EQ(file.offsetOf({3, 2}), 10U);
}

TEST(SourceFile, CountsColumnsInCharactersForPeople) {
  SourceFile file("a.py", "größe = 1");
  EXPECT_EQ(file.characterColumn({1, 9}), 7);
  EXPECT_EQ(file.textOf({file.path(), {1, 9}, {1, 99}}), "= 1");
}

} // namespace
} // namespace tilescope
