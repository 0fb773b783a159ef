#include "compiler/frontend/python/Evaluator.h"

#include "compiler/support/Files.h"
#include "compiler/syntax/Parser.h"

namespace tilescope::frontend {
namespace {

/// Runs a file in which `check(found, expected)` compares how two values print.
void runChecks(const std::string &path) {
  SourceFile file(path, readFile(path));
  syntax::Tree tree = syntax::parseModule(file);
  ASSERT_TRUE(tree.errors.empty());
  World world;
  std::vector<int> ran;
  world.builtins().define("check", [&](Evaluator &, const Arguments &args) {
    EXPECT_EQ(reprOf(args[0]), reprOf(args[1])) << "line " << args.span.begin.line;
    ran.push_back(args.span.begin.line);
    return Value::none();
  });
  Evaluator(world).runModule(tree.body, world.make<Scope>());
  std::vector<int> written;
  for (int line = 1; line <= file.lineCount(); ++line)
    if (file.line(line).find("check(") != std::string_view::npos)
      written.push_back(line);
  EXPECT_EQ(ran, written);
}

TEST(Evaluator, AgreesWithPythonOnKnownValues) {
  runChecks("tests/frontend/inputs/python/known.py");
}

TEST(Evaluator, GoesOnPastWhatItCannotKnow) {
  runChecks("tests/frontend/inputs/python/unknown.py");
}

} // namespace
} // namespace tilescope::frontend
