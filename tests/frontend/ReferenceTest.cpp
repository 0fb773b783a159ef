// Makes docs/triton-rules.md from the compiler's own tables, and checks that the file is current.
// With TILESCOPE_UPDATE=1 it rewrites the file.

#include "compiler/frontend/triton/Promotion.h"
#include "compiler/support/Files.h"
#include "compiler/support/Format.h"

#include "llvm/ADT/StringExtras.h"

namespace tilescope::frontend::triton {
namespace {

using Cells = std::vector<std::string>;

std::string row(const Cells &cells) { return "| " + llvm::join(cells, " | ") + " |\n"; }

std::string header(const Cells &titles) { return row(titles) + row(Cells(titles.size(), "---")); }

std::string spell(const Releases &releases) {
  Cells numbers;
  for (Release release : allReleases)
    if (releases.contain(release))
      numbers.emplace_back(numberOf(release));
  return numbers.size() == std::size(allReleases) ? "all" : llvm::join(numbers, ", ");
}

std::string rulesOn(Topic topic) {
  std::string text = header({"Rule", "Releases", "Meaning"});
  for (const RuleStatement &each : allRules())
    if (each.topic == topic)
      text += row({format("`{0}`", each.name), spell(each.releases), std::string(each.text)});
  return text;
}

/// The default release's dtype, and the others' where they differ.
std::string outcome(const OperandTypes &operands) {
  auto in = [&](Release release) {
    std::optional<DType> dtype = promote(operands, release).dtype;
    return std::string(dtype ? nameOf(*dtype) : "—");
  };
  std::string text = in(defaultRelease);
  for (Release release : allReleases)
    if (in(release) != in(defaultRelease))
      text += format(" ({0}: {1})", numberOf(release), in(release));
  return text;
}

std::string pairTable() {
  Cells titles{""};
  for (DType dtype : allDTypes())
    titles.emplace_back(nameOf(dtype));
  std::string text = header(titles);
  for (DType a : allDTypes()) {
    Cells cells{format("**{0}**", nameOf(a))};
    for (DType b : allDTypes())
      cells.push_back(outcome({a, b}));
    text += row(cells);
  }
  return text;
}

std::string literalTable() {
  std::string text = header({"`x`", "`x + True`", "`x + 1`", "`x + 1.5`", "`x % 3`", "`x % x`"});
  for (DType x : allDTypes())
    text += row({format("**{0}**", nameOf(x)), outcome({x, DType::I1, false, true}),
                 outcome({x, DType::I32, false, true}), outcome({x, DType::Fp32, false, true}),
                 outcome({x, DType::I32, false, true, true}), outcome({x, x, false, false, true})});
  return text;
}

std::string changes(Release from, Release to) {
  std::string text = format("### From {0} to {1}\n\n", numberOf(from), numberOf(to));
  for (bool isNew : {true, false}) {
    auto differs = [&](const Releases &releases) {
      return releases.contain(to) == isNew && releases.contain(from) != isNew;
    };
    Cells rules;
    for (const RuleStatement &each : allRules())
      if (differs(each.releases))
        rules.push_back(format("`{0}`", each.name));
    Cells names;
    for (const PartialNames &each : partialNames())
      for (llvm::StringRef name : llvm::split(each.names, ' '))
        if (differs(each.releases))
          names.push_back(format("`{0}`", name));
    text += format("- Rules {0}: {1}.\n- Names {0}: {2}.\n", isNew ? "added" : "dropped",
                   llvm::join(rules, ", "), llvm::join(names, ", "));
  }
  return text;
}

std::string reference() {
  return format(R"(# Triton's rules

`--rules` chooses the release whose rules type a kernel; {0} is the default. Typed IR and findings
name these rules. This page is made from `compiler/frontend/triton/Rules.cpp` by
`TILESCOPE_UPDATE=1 build/tests/bin/frontend_test --gtest_filter='Reference.*'`.

## Promotion

The first rule that applies to two operands gives the dtype in which they are combined.

{1}
For `+` on two tiles, that comes to the table below. A dash is a refusal, and another release is
shown where it differs.

{2}
## Literals

{3}
{4}
## Other implicit conversions

{5}
## Operators and builtins

{6}
## Memory

{7}
## Compile-time evaluation and control flow

{8}
## What changed

`gather` is a name in `triton.language`, `.sum` a method of tiles, and `sum(dtype)` a parameter.

{9}
{10})",
                ruleSetName(defaultRelease), rulesOn(Topic::Promotion), pairTable(),
                rulesOn(Topic::Literals), literalTable(), rulesOn(Topic::Conversions),
                rulesOn(Topic::Operations), rulesOn(Topic::Memory), rulesOn(Topic::Evaluation),
                changes(Release::Triton31, Release::Triton36),
                changes(Release::Triton36, Release::Triton39));
}

TEST(Reference, IsCurrent) {
  const char *path = "docs/triton-rules.md";
  if (std::getenv("TILESCOPE_UPDATE"))
    writeFile(path, reference());
  EXPECT_EQ(readFile(path), reference());
}

} // namespace
} // namespace tilescope::frontend::triton
