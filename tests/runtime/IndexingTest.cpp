// Gather, histogram, maps and inline PTX in whole kernels.

#include "tests/runtime/Harness.h"

namespace tilescope::runtime {
namespace {

using namespace harness;
using enum DType;
using testing::ElementsAre;

TEST(Gather, PicksAlongEitherAxis) {
  Kernel kernel(script(R"(
@triton.jit
def k(out, rows):
    r, c = tl.arange(0, 2)[:, None], tl.arange(0, 4)[None, :]
    x = (r * 10 + c).to(tl.float64)
    tl.store(out + r * 4 + c, tl.gather(x, (r + 3 * c) % 4, 1))
    tl.store(rows + c, tl.gather(x, c % 2, 0))
)"),
                {{"out", output(Fp64, {8})}, {"rows", output(Fp64, {4})}});
  EXPECT_THAT(kernel.result(), ElementsAre(0, 3, 2, 1, 11, 10, 13, 12));
  EXPECT_THAT(kernel["rows"], ElementsAre(0, 11, 2, 13));
}

TEST(Histogram, CountsWhatIsInItsBinsAndUnderItsMask) {
  Kernel kernel(script(R"(
@triton.jit
def k(x, out):
    i = tl.arange(0, 8)
    tl.store(out + tl.arange(0, 4), tl.histogram(tl.load(x + i), 4, mask=i != 7))
)"),
                {{"x", listed(I32, {1., 3., 1., -1., 4., 0., 1., 2.})}, {"out", output(I32, {4})}},
                Grid{2, 1, 1});
  EXPECT_THAT(kernel.result(), ElementsAre(1, 3, 0, 1));
}

TEST(Map, RunsBranchesOnEachElement) {
  Kernel kernel(script(R"(
@triton.jit
def step(n, limit):
    if n % 2 == 0:
        return (n // 2).to(tl.int64)
    return tl.minimum(3 * n + 1, limit).to(tl.int64)

@triton.jit
def k(out):
    i = tl.arange(0, 4)
    tl.store(out + i, tl.map_elementwise(step, i + 3, i + 12))
)"),
                {{"out", output(I64, {4})}});
  EXPECT_THAT(kernel.result(), ElementsAre(10, 2, 14, 3));
}

TEST(InlinePtx, PacksNarrowElementsAndGivesSeveralResults) {
  Kernel kernel(script(R"(
@triton.jit
def k(x, out, wide):
    i = tl.arange(0, 4)
    a, b = tl.inline_asm_elementwise("""{
        .reg .b8 t<4>;
        prmt.b32 $0, $5, 0, 0x0123;
        mov.b32 {t0, t1, t2, t3}, $5;
        cvt.rn.f32.s8 $1, t0; cvt.rn.f32.s8 $2, t1; cvt.rn.f32.s8 $3, t2; cvt.rn.f32.s8 $4, t3;
    }""", "=r,=r,=r,=r,=r,r", [tl.load(x + i)], (tl.int8, tl.float32), True, 4)
    tl.store(out + i, a)
    tl.store(wide + i, b)
)"),
                {{"x", listed(I8, {1., -2., 3., -4.})},
                 {"out", output(I8, {4})},
                 {"wide", output(Fp32, {4})}});
  EXPECT_THAT(kernel.result(), ElementsAre(-4, 3, -2, 1));
  EXPECT_THAT(kernel["wide"], ElementsAre(1, -2, 3, -4));
}

TEST(InlinePtx, AnUnknownInstructionNamesItsLine) {
  Kernel kernel(script(R"(
@triton.jit
def k(out):
    tl.store(out, tl.inline_asm_elementwise("mov.u32 $0, %smid;", "=r", [], tl.int32, True, 1))
)"));
  try {
    kernel.run();
    FAIL();
  } catch (const Error &error) {
    EXPECT_EQ(error.diagnostic.span.begin.line, 4);
    EXPECT_EQ(error.diagnostic.message,
              "the CPU interpreter cannot run the inline PTX `mov.u32 $0, %smid`; a GPU can");
  }
}

} // namespace
} // namespace tilescope::runtime
