// Checking and applying fixes. The tests propose their own, since a rule's are meant to be good.

#include "compiler/pipeline/review/Edits.h"
#include "compiler/pipeline/review/Review.h"

#include <gmock/gmock.h>

#include <list>

namespace tilescope::pipeline {
namespace {

using testing::HasSubstr;

const std::string twoKernels = R"(import triton
import triton.language as tl

@triton.jit
def first(p):
    x = tl.load(p + tl.arange(0, 64))
    tl.store(p + tl.arange(0, 64), tl.maximum(x, 7))

@triton.jit
def second(p):
    y = tl.load(p + tl.arange(0, 64))
    tl.store(p + tl.arange(0, 64), tl.minimum(y, 9))
)";

struct Fixing : testing::Test {
  /// Adds a launch whose first warning has these fixes, each of which replaces `part`.
  Review &launch(size_t kernel, const std::string &dtype, const std::string &part = "",
                 const std::vector<std::string> &replacements = {}, bool isBitIdentical = true) {
    Compilation compilation(targetsOf(module, module->kernels()[kernel], {}).front(),
                            {{{"p", "*" + dtype}}});
    Review &added = *reviews.emplace_back(&storage.emplace_back(review(compilation)));
    for (Diagnostic &finding : added.trials.front().findings) {
      finding.fixes.clear();
      for (const std::string &text : replacements)
        finding.fixes.push_back({text, {edit(part, text)}, isBitIdentical});
    }
    return added;
  }

  TextEdit edit(const std::string &part, const std::string &text) const {
    const SourceFile &source = module->file();
    size_t offset = source.text().find(part);
    return {{source.path(), source.positionAt(offset), source.positionAt(offset + part.size())},
            text};
  }

  std::string checkedFix(const Review &launch) {
    checkFixes(reviews, {}, Severity::Note);
    const std::vector<Fix> &fixes = launch.findings.at(0).fixes;
    return fixes.empty() ? "none" : fixes.front().title;
  }

  Module module = parseModule(SourceFile("k.py", twoKernels), defaultRules);
  std::list<Review> storage;
  std::vector<Review *> reviews;
};

const std::string typedSeven = "tl.full((), 7, x.dtype)";

TEST_F(Fixing, TheFirstThatWorksIsOffered) {
  EXPECT_EQ(checkedFix(launch(0, "u16", "7", {"8", "7 +", "nowhere", typedSeven, "x"})),
            typedSeven);
}

TEST_F(Fixing, OneThatBringsANewWarningIsNotOffered) {
  EXPECT_EQ(checkedFix(launch(0, "u16", "tl.store(p + tl.arange(0, 64), tl.maximum(x, 7))",
                              {"tl.store(p + tl.arange(0, 64), x)\n    z = tl.minimum(x, 3)"})),
            "none");
}

TEST_F(Fixing, OneThatBreaksAnotherLaunchIsNotOffered) {
  launch(0, "i32");
  std::string onlyNarrow = "tl.full((), 7, tl.uint16 if x.dtype == tl.uint16 else None)";
  EXPECT_EQ(checkedFix(launch(0, "u16", "7", {onlyNarrow})), "none");
}

TEST_F(Fixing, OneThatRetypesAnotherLaunchIsNotBitIdentical) {
  launch(0, "i32");
  Review &narrow =
      launch(0, "u16", "tl.store(p + tl.arange(0, 64), tl.maximum(x, 7))", {"x = x.to(tl.uint16)"});
  narrow.trials.front().findings.at(0).fixes.at(0).edits.push_back(
      edit("tl.load(p + tl.arange(0, 64))", "tl.load(p + tl.arange(0, 64)).to(tl.uint16)"));
  ASSERT_NE(checkedFix(narrow), "none");
  EXPECT_FALSE(narrow.findings.at(0).fixes.at(0).isBitIdentical);
}

TEST_F(Fixing, ABrokenFixDoesNotSpoilAnotherKernels) {
  Review &sound = launch(0, "u16", "7", {typedSeven});
  Review &broken = launch(1, "u16", "9", {"(9"});
  EXPECT_EQ(checkedFix(sound), typedSeven);
  EXPECT_EQ(checkedFix(broken), "none");
}

TEST_F(Fixing, ThoseThatChangeResultsAreAppliedOnlyWhenAsked) {
  launch(0, "u16", "7", {typedSeven});
  launch(1, "u16", "9", {"y"}, /*isBitIdentical=*/false);
  EXPECT_THAT(applyFixes(reviews, {}, true).text,
              testing::AllOf(HasSubstr(typedSeven), HasSubstr("tl.minimum(y, y)")));
  FixedSource careful = applyFixes(reviews, {}, false);
  EXPECT_THAT(careful.text, HasSubstr(typedSeven));
  EXPECT_THAT(careful.text, testing::Not(HasSubstr("tl.minimum(y, y)")));
  EXPECT_EQ(careful.cured.at(0).span.begin.line, 7);
}

TEST(Edits, KeepTheFilesLineEndsAndMoveWhatFollows) {
  SourceFile source("k.py", "a = 1\r\nb = 2\r\n");
  auto at = [&](int line, int begin, int end) {
    return Span{source.path(), {line, begin}, {line, end}};
  };
  EditedSource edited(source, {{at(2, 5, 6), "(2)"}, {at(1, 1, 1), "# one\n"}});
  EXPECT_EQ(edited.file().text(), "# one\r\na = 1\r\nb = (2)\r\n");
  EXPECT_EQ(edited.moved({2, 6}), (Position{3, 8}));
  EXPECT_FALSE(canApply({{at(1, 1, 4), ""}, {at(1, 3, 5), ""}}, source));
}

} // namespace
} // namespace tilescope::pipeline
