#include "tests/runtime/Harness.h"

namespace tilescope::runtime {
namespace {

using namespace harness;
using enum DType;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::StartsWith;

const char *const strided = R"(
@triton.jit
def fetch(pointers):
    return tl.load(pointers)

@triton.jit
def k(x, out, start, step, n):
    i = (tl.program_id(1) * tl.num_programs(0) + tl.program_id(0)) * 8 + tl.arange(0, 8)
    tl.store(out + i * step, fetch(x + (i + start)), mask=i < n)
)";

Kernel copying(const ArrayArgument &x, const ArrayArgument &out, int64_t n, Grid grid,
               int64_t step = 1, int64_t start = 0) {
  return Kernel(
      script(strided),
      {{"x", x}, {"out", out}, {"n", whole(n)}, {"step", whole(step)}, {"start", whole(start)}},
      grid);
}

TEST(Bounds, TheLowestProgramsFaultIsReported) {
  Kernel kernel = copying(input(Fp16, {10, 100}), output(Fp16, {1000}), 1000, {100, 50, 1});
  for (int repeat = 0; repeat < 20; ++repeat)
    ASSERT_EQ(
        kernel.run(),
        "4 out-of-bounds: program (25, 1, 0) loads x[1000], past the end of fp16[10, 100] (1000 "
        "elements); a mask may be missing, or the grid or a size may be too large for the array\n");
  ASSERT_EQ(kernel.report.diagnostics[0].notes.size(), 1U);
  EXPECT_EQ(kernel.report.diagnostics[0].notes[0].span.begin.line, 9);
}

TEST(Bounds, TheHintFitsTheIndex) {
  auto fault = [](int64_t step, int64_t start) {
    return copying(input(I64, {8}), output(I64, {8}), 8, {1, 1, 1}, step, start).run();
  };
  EXPECT_THAT(fault(1, -2),
              HasSubstr("loads x[-2], before the start of i64[8]; an offset is negative"));
  EXPECT_THAT(fault(100000, 0),
              HasSubstr("stores to out[100000], past the end of i64[8] (8 elements); a stride"));
  EXPECT_THAT(
      fault(1 << 30, 0),
      HasSubstr("out[-2147483648], before the start of i64[8]; an offset may have overflowed"));
}

TEST(Bounds, APointerMayComeFromEitherArray) {
  auto run = [](int64_t length) {
    return Kernel(script(R"(
@triton.jit
def k(a, b, out):
    source = a
    if tl.program_id(0) == 1:
        source = b
    tl.store(out + tl.program_id(0), tl.load(source + 3))
)"),
                  {{"a", input(I32, {4})}, {"b", input(I32, {length})}}, Grid{2, 1, 1})
        .run();
  };
  EXPECT_EQ(run(4), "");
  EXPECT_THAT(run(3), StartsWith("7 out-of-bounds: program (1, 0, 0) loads b[3]"));
}

TEST(Bounds, ALoopThatLeavesItsArrayEnds) {
  Kernel kernel(script(R"(
@triton.jit
def k(x):
    while tl.load(x) == 0:
        x += 1
)"),
                {{"x", listed(I32, {0.0, 0.0})}});
  EXPECT_THAT(kernel.run(), StartsWith("4 out-of-bounds: program (0, 0, 0) loads x[2]"));
}

TEST(Bounds, ACastPointerMustBeAlignedAndInside) {
  auto run = [](int64_t offset) {
    return Kernel(script(R"(
@triton.jit
def k(x, offset):
    tl.atomic_add((x + offset).to(tl.pointer_type(tl.int32)), 1)
)"),
                  {{"x", input(U8, {10})}, {"offset", whole(offset)}})
        .run();
  };
  EXPECT_EQ(run(4), "");
  EXPECT_THAT(run(2), StartsWith("4 kernel-fault: program (0, 0, 0) uses an address that is not"));
  EXPECT_THAT(run(8), StartsWith("4 out-of-bounds: program (0, 0, 0) updates x[8]"));
}

TEST(Unwritten, CountsTheElementsOfAnOutput) {
  Kernel kernel = copying(input(Fp32, {24}), output(Fp32, {4, 6}), 24, {2, 1, 1});
  EXPECT_EQ(kernel.run(),
            "9 unwritten-output: 8 of the 24 elements of out were never written, first "
            "out[2, 4]; the grid may be too small, or a mask too tight\n");
  EXPECT_EQ(kernel.report.diagnostics[0].severity, Severity::Warning);
  EXPECT_THAT(kernel.report.written, ElementsAre("out"));
  EXPECT_THAT(copying(input(Fp32, {8}), output(Fp32, {8}), 8, {0, 1, 1}).run(),
              HasSubstr("none of the 8 elements"));
}

TEST(Unwritten, IgnoresTheGapsOfAStridedView) {
  ArrayArgument everyOther = output(Fp32, {8});
  everyOther.strides = {2};
  EXPECT_EQ(copying(input(Fp32, {8}), everyOther, 8, {1, 1, 1}, 2).run(), "");
  EXPECT_THAT(copying(input(Fp32, {8}), everyOther, 8, {1, 1, 1}, 1).run(),
              HasSubstr("4 of the 8"));
}

TEST(Unwritten, AnUnmarkedArrayIsAnOutputOnlyIfItIsNeverRead) {
  ArrayArgument unmarked = input(Fp32, {8});
  EXPECT_THAT(copying(input(Fp32, {8}), unmarked, 7, {1, 1, 1}).run(),
              HasSubstr("1 of the 8 elements of out was"));
  EXPECT_EQ(copying(input(Fp32, {8}), unmarked, 0, {1, 1, 1}).run(), "");
  unmarked.sameAs = "x";
  EXPECT_EQ(copying(input(Fp32, {8}), unmarked, 7, {1, 1, 1}).run(), "");
}

} // namespace
} // namespace tilescope::runtime
