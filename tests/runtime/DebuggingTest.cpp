// Printing and assertions on the interpreter.

#include "tests/runtime/Harness.h"

namespace tilescope::runtime {
namespace {

using namespace harness;
using enum DType;
using testing::EndsWith;
using testing::StartsWith;

TEST(Print, LinesAreTritonsAndInLaunchOrder) {
  Kernel kernel(script(R"(
@triton.jit
def k(x):
    v = tl.load(x + tl.program_id(0))
    tl.device_print("start")
    tl.device_print("v", v, (tl.arange(0, 2) - 1).to(tl.int8))
    tl.device_print("bits", v.to(tl.int16, bitcast=True), hex=True)
)"),
                {{"x", listed(Fp16, {1.5, 0.25})}}, Grid{2, 1, 1});
  ASSERT_EQ(kernel.run(), "");
  EXPECT_THAT(kernel.report.printed, StartsWith("pid (0, 0, 0) start\n"
                                                "pid (0, 0, 0) idx () v: (operand 0) 1.500000\n"
                                                "pid (0, 0, 0) idx (0) v: (operand 1) -1\n"
                                                "pid (0, 0, 0) idx (1) v: (operand 1) 0\n"
                                                "pid (0, 0, 0) idx () bits: 0x3e00\n"
                                                "pid (1, 0, 0) start\n"));
}

TEST(Print, AFloodIsCutAfterTheFirstPrograms) {
  Kernel kernel(script(R"(
@triton.jit
def k(x):
    tl.device_print("v", tl.zeros([16, 128], tl.int32))
)"),
                {}, Grid{100000, 1, 1});
  ASSERT_EQ(kernel.run(), "");
  EXPECT_THAT(kernel.report.printed, StartsWith("pid (0, 0, 0) idx ( 0,   0) v: 0\n"));
  EXPECT_THAT(kernel.report.printed, EndsWith("v: 0\n... and more, past the first megabyte\n"));
  EXPECT_LT(kernel.report.printed.size(), 1100000U);
}

TEST(Assert, NamesTheLowestProgramAndKeepsWhatCameBefore) {
  Kernel kernel(script(R"(
@triton.jit(debug=True)
def k(out):
    i = tl.program_id(0) * 8 + tl.arange(0, 2)[:, None] * 4 + tl.arange(0, 4)
    tl.device_print("here")
    tl.device_assert(i < 14, "too far")
    tl.store(out + i, 1)
)"),
                {{"out", output(I32, {4000})}}, Grid{500, 1, 1});
  EXPECT_EQ(kernel.run(), "6 assertion-failed: program (1, 0, 0) fails this assertion at element "
                          "[1, 2]: too far\n");
  EXPECT_EQ(kernel.report.printed, "pid (0, 0, 0) here\npid (1, 0, 0) here\n");
  EXPECT_EQ(kernel["out"][8], 0);
}

} // namespace
} // namespace tilescope::runtime
