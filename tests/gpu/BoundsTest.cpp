// A bounds-checked kernel says what the interpreter says.

#include "tests/gpu/Case.h"

#include <gmock/gmock.h>

namespace tilescope::test {
namespace {

std::vector<std::string> messagesOf(const runtime::RunReport &report) {
  std::vector<std::string> messages;
  for (const Diagnostic &diagnostic : report.diagnostics)
    messages.push_back(std::to_string(diagnostic.span.begin.line) + ": " + diagnostic.message);
  return messages;
}

template <typename Run>
void expectTheInterpretersReport(Run runChecked) {
  for (const Case &testCase : casesIn("tests/gpu/faults/bounds.py")) {
    SCOPED_TRACE(testCase);
    CompiledCase compiled(testCase);
    runtime::BoundLaunch arrays = compiled.bind();
    EXPECT_EQ(compiled.expectedReport.diagnostics.empty(), testCase.kernel == "sound");
    EXPECT_EQ(messagesOf(runChecked(compiled, arrays)), messagesOf(compiled.expectedReport));
  }
}

TEST(Bounds, OnTheEmulator) {
  expectTheInterpretersReport([](CompiledCase &compiled, runtime::BoundLaunch &arrays) {
    EXPECT_GT(compiled.compilation->backend(true).assemble().registers, 0);
    return run(compiled.forEmulator(true), arrays, emulator::WarpOrder::Falling);
  });
}

TEST(Bounds, OnTheGpu) {
  if (!hasGpu())
    GTEST_SKIP() << "there is no GPU";
  expectTheInterpretersReport([](CompiledCase &compiled, runtime::BoundLaunch &arrays) {
    return compiled.runOnGpu(arrays, true);
  });
}

} // namespace
} // namespace tilescope::test
