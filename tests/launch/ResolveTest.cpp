#include "tests/launch/Sources.h"

#include <gmock/gmock.h>

namespace tilescope::launch {
namespace {

using enum ArgumentOrigin;
using testing::ElementsAre;
using testing::HasSubstr;

std::vector<std::string> rowsOf(const std::vector<Setting> &settings) {
  std::vector<std::string> rows;
  for (const Setting &setting : settings)
    rows.push_back(setting.name + "=" + setting.text + " " + nameOf(setting.origin));
  return rows;
}

void addSite(LaunchSources &sources, std::vector<Argument> arguments) {
  for (Argument &argument : arguments)
    argument.origin = LaunchSite;
  sources.site.arguments = std::move(arguments);
  sources.site.site = {"a.py", {3, 1}, {3, 9}};
  sources.site.grid = Grid{2, 3, 1};
  sources.site.gridOrigin = LaunchSite;
}

TEST(Resolve, EachArgumentComesFromItsStrongestSource) {
  LaunchSources sources = sourcesFor({"a", "b", "c", "d"});
  addSite(sources, {{"a", integer(3)}, {"b", integer(3)}, {"c", integer(3)}});
  sources.saved.arguments = {{"a", "2"}, {"b", "2"}};
  sources.user.arguments = {{"a", "1"}};
  EXPECT_THAT(rowsOf(resolve(sources).arguments),
              ElementsAre("a=1 user", "b=2 launch-file", "c=3 launch-site", "d=64 guess"));
}

TEST(Resolve, OptionsHaveOriginsToo) {
  LaunchSources sources = sourcesFor({"n"});
  addSite(sources, {{"n", integer(100)}});
  sources.saved.options = {{option::numWarps, "8"}};
  ResolvedLaunch resolved = resolve(sources);
  EXPECT_THAT(
      rowsOf(resolved.options),
      ElementsAre("grid=2,3 launch-site", "num_warps=8 launch-file", "num_stages=3 launch-site"));
  EXPECT_EQ(resolved.launch.numWarps, 8);
}

TEST(Resolve, ASizeCarriesAllThatDependsOnIt) {
  LaunchSources sources = sourcesFor({"x", "n", "M", "BLOCK"});
  sources.saved.sizes = {{"M", "4"}, {"N", "2*M"}};
  sources.saved.arguments = {{"x", "fp32[M,N]"}, {"n", "x.numel()"}, {"BLOCK", "16"}};
  sources.saved.options = {{option::grid, "cdiv(n, BLOCK),M"}, {option::flops, "2*n"}};
  sources.user.sizes = {{"M", "10"}};
  ResolvedLaunch resolved = resolve(sources);
  EXPECT_TRUE(resolved.problems.empty());
  EXPECT_THAT(std::get<ArrayArgument>(resolved.launch.arguments[0].value).shape,
              ElementsAre(10, 20));
  EXPECT_THAT(rowsOf(resolved.arguments), testing::Contains("M=10 user"));
  EXPECT_EQ(resolved.launch.grid, (Grid{13, 10, 1}));
  EXPECT_EQ(resolved.launch.flops, 400);
}

TEST(Resolve, ExpressionsMayUseGuesses) {
  LaunchSources sources = sourcesFor({"x", "n", "BLOCK"});
  sources.user.arguments = {{"x", "fp32[2*n]"}};
  sources.user.options = {{option::grid, "cdiv(x.numel(),BLOCK)"}};
  ResolvedLaunch resolved = resolve(sources);
  EXPECT_THAT(std::get<ArrayArgument>(resolved.launch.arguments[0].value).shape, ElementsAre(128));
  EXPECT_EQ(resolved.arguments[1].origin, Guess);
  EXPECT_EQ(resolved.launch.grid, (Grid{2, 1, 1}));
}

TEST(Resolve, AnAliasAtTheSiteFollowsItsOwner) {
  LaunchSources sources = sourcesFor({"x", "out"});
  addSite(sources, {{"x", ArrayArgument{DType::Fp32, {8}}},
                    {"out", ArrayArgument{.shape = {8}, .sameAs = "x"}}});
  sources.user.arguments = {{"x", "fp16[99]"}};
  auto out = std::get<ArrayArgument>(resolve(sources).launch.arguments[1].value);
  EXPECT_EQ(out.dtype, DType::Fp16);
  EXPECT_THAT(out.shape, ElementsAre(99));
}

TEST(Resolve, FilesAreFoundFromTheFolderOfTheirSource) {
  LaunchSources sources = sourcesFor({"a", "b"});
  sources.saved = {.arguments = {{"a", "@a.npy"}}, .folder = "saved"};
  sources.user.arguments = {{"b", "@b.npy"}};
  Launch launch = resolve(sources).launch;
  EXPECT_EQ(std::get<ArrayArgument>(launch.arguments[0].value).fill.path, "saved/a.npy");
  EXPECT_EQ(std::get<ArrayArgument>(launch.arguments[1].value).fill.path, "b.npy");
}

TEST(Resolve, AWrongSettingKeepsItsTextAndHidesNoOther) {
  LaunchSources sources = sourcesFor({"a", "b"});
  sources.user.arguments = {{"a", "fp16[4"}, {"b", "5"}};
  sources.user.options = {{option::numWarps, "3"}, {option::grid, "1,2,3,4"}};
  ResolvedLaunch resolved = resolve(sources);
  EXPECT_THAT(rowsOf(resolved.arguments), ElementsAre("a=fp16[4 user", "b=5 user"));
  EXPECT_THAT(resolved.options[0].error, HasSubstr("one, two or three"));
  EXPECT_THAT(resolved.options[1].error, HasSubstr("1, 2, 4, 8"));
  EXPECT_EQ(resolved.problems.size(), 3U);
}

TEST(Resolve, NamesThatMeanNothingAreReported) {
  LaunchSources sources = sourcesFor({"a"});
  sources.user.arguments = {{"typo", "1"}};
  sources.saved.arguments = {{"renamed", "1"}};
  sources.user.sizes = {{"K", "1"}};
  std::vector<Diagnostic> problems = resolve(sources).problems;
  ASSERT_EQ(problems.size(), 3U);
  EXPECT_EQ(problems[0].severity, Severity::Error);
  EXPECT_THAT(problems[0].message, HasSubstr("no parameter typo"));
  EXPECT_EQ(problems[1].severity, Severity::Warning);
  EXPECT_THAT(problems[2].message, HasSubstr("the size K"));
}

} // namespace
} // namespace tilescope::launch
