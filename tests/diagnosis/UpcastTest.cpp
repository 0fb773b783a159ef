#include "compiler/pipeline/Compilation.h"
#include "compiler/support/Format.h"

#include <gmock/gmock.h>

namespace tilescope {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

/// The findings of `body`, which sees the tiles `a` and `b`, and the scalars `n` (i32), `wide`
/// (i64).
std::vector<Diagnostic> diagnose(const std::string &body, const std::string &a,
                                 const std::string &b = "fp32") {
  auto module = std::make_shared<frontend::SourceModule>(SourceFile("k.py", R"(
import triton
import triton.language as tl

@triton.jit
def at_least_one(x):
    return tl.maximum(x, 1)

@triton.jit
def kernel(a_ptr, b_ptr, n, wide):
    i = tl.arange(0, 16)
    a = tl.load(a_ptr + i)
    b = tl.load(b_ptr + i)
    )" + body + "\n"));
  launch::LaunchSettings user{
      {{"a_ptr", "*" + a}, {"b_ptr", "*" + b}, {"n", "i32"}, {"wide", "i64"}}};
  return pipeline::Compilation(pipeline::targetsOf(module, module->kernels().back(), {}).front(),
                               user, "sm_90")
      .findings();
}

std::vector<std::string> upcasts(const std::string &body, const std::string &a,
                                 const std::string &b = "fp32") {
  std::vector<std::string> rows;
  for (const Diagnostic &finding : diagnose(body, a, b))
    rows.push_back(finding.from ? format("{0} {1} {2} {3}", pipeline::nameOf(finding.severity),
                                         finding.rule, nameOf(*finding.from), nameOf(*finding.to))
                                : finding.message);
  return rows;
}

TEST(Upcasts, AConstantsOwnTypeIsAWarning) {
  EXPECT_THAT(upcasts("c = tl.maximum(a, 7)", "u16"),
              ElementsAre("warning avoidable-upcast u16 i32"));
  EXPECT_THAT(upcasts("c = tl.minimum(-0.5, a)", "fp16"),
              ElementsAre("warning avoidable-upcast fp16 fp32"));
  EXPECT_THAT(upcasts("k = 3; c = a < k", "i8"), ElementsAre("warning avoidable-upcast i8 i32"));
  EXPECT_THAT(upcasts("k = 0.1; c = k * a", "bf16"),
              ElementsAre("warning avoidable-upcast bf16 fp32"));
}

TEST(Upcasts, AConstantThatAdaptsIsNothing) {
  EXPECT_THAT(upcasts("c = a + 7", "u16"), IsEmpty());
  EXPECT_THAT(upcasts("k: tl.constexpr = 0.5; c = a * k", "fp16"), IsEmpty());
  EXPECT_THAT(upcasts("c = tl.maximum(a, tl.full((), 7, tl.uint16))", "u16"), IsEmpty());
  EXPECT_THAT(upcasts("c = a.to(tl.float32) + b", "fp16"), IsEmpty());
}

TEST(Upcasts, OneThatNoConstantCouldAvoidIsANote) {
  EXPECT_THAT(upcasts("c = a + b", "fp16"), ElementsAre("note implicit-upcast fp16 fp32"));
  EXPECT_THAT(upcasts("c = a + n", "u8"), ElementsAre("note implicit-upcast u8 i32"));
  EXPECT_THAT(upcasts("k = 300; c = a + k", "u8"), ElementsAre("note implicit-upcast u8 i32"));
  EXPECT_THAT(upcasts("k = 1e9; c = a * k", "fp16"), ElementsAre("note implicit-upcast fp16 fp32"));
  EXPECT_THAT(upcasts("k = 2.0; c = a / k", "fp16"), ElementsAre("note implicit-upcast fp16 fp32"));
  EXPECT_THAT(upcasts("c = tl.maximum(a, 1.0)", "bf16"),
              ElementsAre("note implicit-upcast bf16 fp32"));
  EXPECT_THAT(upcasts("c = tl.zeros((16,), tl.float32) + a", "fp16"),
              ElementsAre("note implicit-upcast fp16 fp32"));
}

TEST(Upcasts, ScalarIndexArithmeticIsQuiet) {
  EXPECT_THAT(upcasts("c = tl.program_id(0) * wide + n", "fp32"), IsEmpty());
}

TEST(Upcasts, MessagesNameTheCause) {
  EXPECT_THAT(diagnose("c = tl.maximum(a, 7)", "u16").at(0).message,
              HasSubstr("7 counts as i32 here, so a is widened from u16 to i32"));
  Diagnostic assigned = diagnose("k = 7\n    c = a + k", "u16").at(0);
  EXPECT_THAT(assigned.message, HasSubstr("plain assignment makes k an i32"));
  EXPECT_EQ(assigned.notes.at(0).span.begin.line, assigned.span.begin.line - 1);
}

TEST(Upcasts, OneInAHelperIsReportedOnceWithItsCall) {
  std::vector<Diagnostic> findings = diagnose("c = at_least_one(a) + at_least_one(a)", "i16");
  ASSERT_EQ(findings.size(), 1U);
  EXPECT_EQ(findings[0].span.begin.line, 7);
  EXPECT_EQ(findings[0].notes.back().span.begin.line, 14);
}

} // namespace
} // namespace tilescope
