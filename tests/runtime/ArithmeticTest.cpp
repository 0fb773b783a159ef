// Elementwise ops at the edges where a CPU and a GPU differ, or where a narrow type shows.

#include "compiler/runtime/arrays/Elements.h"
#include "compiler/support/Format.h"
#include "tests/runtime/Harness.h"

namespace tilescope::runtime {
namespace {

using namespace harness;
using enum DType;
using testing::ElementsAre;
using testing::IsNan;

/// `expression` of the tiles `a` and `b`, stored as `to`.
std::vector<double> evaluate(const std::string &expression, DType from, DType to,
                             const std::vector<double> &a, std::vector<double> b = {}) {
  b.resize(a.size());
  std::string source = format(R"(
@triton.jit
def k(x, y, out, n: tl.constexpr):
    i = tl.arange(0, 16)
    a = tl.load(x + i, mask=i < n)
    b = tl.load(y + i, mask=i < n)
    tl.store(out + i, {0}, mask=i < n)
)",
                              expression);
  return Kernel(script(source), {{"x", listed(from, {a.begin(), a.end()})},
                                 {"y", listed(from, {b.begin(), b.end()})},
                                 {"out", output(to, {std::ssize(a)})},
                                 {"n", whole(std::ssize(a))}})
      .result();
}

TEST(Arithmetic, NarrowIntegersWrapAtEveryStep) {
  EXPECT_THAT(evaluate("(a + b) // 2", U8, I32, {200, 3}, {100, 4}), ElementsAre(22, 3));
  EXPECT_THAT(evaluate("a * b", I16, I32, {300, -2}, {300, 3}), ElementsAre(24464, -6));
  EXPECT_THAT(evaluate("a - b > a", U16, I1, {1, 2}, {2, 1}), ElementsAre(1, 0));
  EXPECT_THAT(evaluate("a + b", I1, I32, {1, 1}, {1, 0}), ElementsAre(0, 1));
  EXPECT_THAT(evaluate("tl.abs(a)", I8, I32, {-128, -5}), ElementsAre(-128, 5));
}

TEST(Arithmetic, DivisionTruncatesAndNeverTraps) {
  EXPECT_THAT(evaluate("a // b", I32, I32, {-7, 5, INT32_MIN}, {2, 0, -1}),
              ElementsAre(-3, -1, INT32_MIN));
  EXPECT_THAT(evaluate("a % b", I64, I64, {-7, 5, -0x1p63}, {2, 0, -1}), ElementsAre(-1, -1, 0));
  EXPECT_THAT(evaluate("a // b", U32, U32, {4e9, 5}, {3, 0}), ElementsAre(1333333333, UINT32_MAX));
  EXPECT_THAT(evaluate("a % b", Fp32, Fp32, {-7.5}, {2}), ElementsAre(-1.5));
}

TEST(Arithmetic, ShiftsPastTheWidthLoseEverything) {
  EXPECT_THAT(evaluate("a << b", I32, I32, {1, 1, 1}, {31, 32, -1}), ElementsAre(INT32_MIN, 0, 0));
  EXPECT_THAT(evaluate("a >> b", I32, I32, {-8, -8, 8}, {1, 33, 33}), ElementsAre(-4, -1, 0));
  EXPECT_THAT(evaluate("a >> b", U64, U64, {0x1p63, 0x1p63}, {63, 64}), ElementsAre(1, 0));
  EXPECT_THAT(evaluate("a << b", U8, I32, {255, 1}, {4, 8}), ElementsAre(240, 0));
}

TEST(Arithmetic, SmallFloatsRoundAtEveryStep) {
  EXPECT_THAT(evaluate("a + b - a", Fp16, Fp32, {2048, 60000}, {1, 60000}),
              ElementsAre(0, INFINITY));
  EXPECT_THAT(evaluate("a + b - a", Bf16, Fp32, {256, 256}, {1, 3}), ElementsAre(0, 4));
  // 17 * 17 lies halfway between two bf16 values, so the tiny addend decides.
  EXPECT_THAT(evaluate("tl.fma(a, a, b)", Bf16, Fp32, {17, 17}, {1e-30, 0}), ElementsAre(290, 288));
}

TEST(Arithmetic, MinimumAndMaximumTreatNanAsAsked) {
  EXPECT_THAT(evaluate("tl.maximum(a, b)", Fp32, Fp32, {NAN, 1, 2}, {1, NAN, 3}),
              ElementsAre(1, 1, 3));
  EXPECT_THAT(evaluate("tl.minimum(a, b, propagate_nan=tl.PropagateNan.ALL)", Fp64, Fp64,
                       {NAN, 1, 2}, {1, NAN, 3}),
              ElementsAre(IsNan(), IsNan(), 2));
  EXPECT_THAT(evaluate("1 / tl.minimum(a, b)", Fp32, Fp32, {0.0, -0.0}, {-0.0, 0.0}),
              ElementsAre(-INFINITY, -INFINITY));
  EXPECT_THAT(evaluate("(a != b) & ~(a <= b)", Fp16, I1, {NAN, 1}, {NAN, 1}), ElementsAre(1, 0));
}

TEST(Casts, FloatsSaturateIntoIntegers) {
  EXPECT_THAT(evaluate("a", Fp32, I32, {3e9, -3e9, NAN, -2.9}),
              ElementsAre(INT32_MAX, INT32_MIN, 0, -2));
  EXPECT_THAT(evaluate("a", Fp32, U32, {-1, 3e9, INFINITY}), ElementsAre(0, 3e9, UINT32_MAX));
  EXPECT_THAT(evaluate("a", Fp64, I64, {NAN, -1e300}), ElementsAre(-0x1p63, -0x1p63));
  // Through 16 bits.
  EXPECT_THAT(evaluate("a", Fp32, I8, {200, 1e6, -1e6}), ElementsAre(-56, -1, 0));
}

TEST(Casts, Fp8Saturates) {
  EXPECT_THAT(evaluate("a", Fp32, Fp8E4, {1000, -INFINITY, NAN, 17}),
              ElementsAre(448, -448, IsNan(), 16));
  EXPECT_THAT(evaluate("a", Fp16, Fp8E5, {65504, INFINITY}), ElementsAre(57344, 57344));
  EXPECT_THAT(evaluate("a.to(tl.float16, fp_downcast_rounding='rtz')", Fp32, Fp32, {2051, -1e9}),
              ElementsAre(2050, -65504));
}

TEST(Casts, EveryPairAgreesWithTheHostsConversion) {
  for (DType from : allDTypes())
    for (DType to : allDTypes()) {
      // Triton converts fp8 only to and from fp16, bf16 and fp32.
      auto reachesFp8 = [](DType dtype) { return dtype == Fp16 || dtype == Bf16 || dtype == Fp32; };
      if ((isFp8(from) && !reachesFp8(to)) || (isFp8(to) && !reachesFp8(from)))
        continue;
      std::vector<double> values{0, 1, 2.75, 101, 0.3}, expected;
      if (isInteger(from))
        values.insert(values.end(), {-1, -129, 2051, 16777217, 4e9, -5e15});
      for (double value : values) {
        uint64_t bits = elementBits(from, value);
        bits = elementBits(to, readElement(from, &bits));
        expected.push_back(toDouble(readElement(to, &bits)));
      }
      EXPECT_EQ(evaluate("a.to(out.dtype.element_ty)", from, to, values), expected)
          << nameOf(from) << " to " << nameOf(to);
    }
}

TEST(Casts, BitcastsKeepEveryPattern) {
  Kernel kernel(script(R"(
@triton.jit
def k(x, out):
    i = tl.arange(0, 65536)
    half = tl.load(x + i).to(tl.float16, bitcast=True)
    tl.store(out + i, half.to(tl.bfloat16, bitcast=True).to(tl.int16, bitcast=True))
)"),
                {{"x", input(U16, {65536}, counting)}, {"out", output(U16, {65536})}});
  EXPECT_EQ(kernel.result(), kernel["x"]);
}

TEST(Math, AgreesWithTheLibrary) {
  const std::map<std::string, double> expected{
      {"tl.exp(a)", std::exp(0.75)},
      {"tl.exp2(a)", std::exp2(0.75)},
      {"tl.log(a)", std::log(0.75)},
      {"tl.log2(a)", std::log2(0.75)},
      {"tl.sin(a)", std::sin(0.75)},
      {"tl.cos(a)", std::cos(0.75)},
      {"tl.erf(a)", std::erf(0.75)},
      {"tl.rsqrt(a)", 1 / std::sqrt(0.75)},
      {"tl.ceil(a)", 1},
      {"tl.floor(b)", -3},
      {"libdevice.tanh(a)", std::tanh(0.75)},
      {"libdevice.pow(a, b)", std::pow(0.75, -2.5)},
      {"libdevice.atan2(a, b)", std::atan2(0.75, -2.5)},
      {"libdevice.erf(libdevice.erfinv(a))", 0.75},
      {"libdevice.normcdfinv(libdevice.normcdf(b))", -2.5},
      {"libdevice.sinpi(b)", -1},
      {"libdevice.cospi(a)", -std::sqrt(0.5)},
      {"libdevice.cyl_bessel_i1(b)", std::cyl_bessel_i(1, 2.5) * -1},
      {"libdevice.rint(b)", -2},
      {"libdevice.llround(b)", -3},
      {"libdevice.hypot(a, b)", std::hypot(0.75, 2.5)}};
  for (const auto &[expression, value] : expected)
    for (DType dtype : {Fp32, Fp64})
      EXPECT_NEAR(evaluate(expression, dtype, Fp64, {0.75}, {-2.5})[0], value,
                  dtype == Fp32 ? 1e-6 : 1e-14)
          << expression;
}

TEST(Math, LibdeviceRoundsAndCountsExactly) {
  EXPECT_THAT(evaluate("libdevice.add_ru(a, b)", Fp32, Fp32, {1}, {1e-30}),
              ElementsAre(1 + 0x1p-23));
  EXPECT_THAT(evaluate("libdevice.add_rz(a, b) + b", Fp64, Fp64, {1}, {-1e-30}),
              ElementsAre(1 - 0x1p-53));
  EXPECT_THAT(evaluate("libdevice.float2int_rd(a)", Fp32, I32, {-0.5, 1e20}),
              ElementsAre(-1, INT32_MAX));
  EXPECT_THAT(evaluate("libdevice.float_as_int(a)", Fp32, I32, {1}), ElementsAre(0x3f800000));
  EXPECT_THAT(evaluate("libdevice.isnan(a)", Fp32, I32, {NAN, 1}), ElementsAre(1, 0));
  EXPECT_THAT(evaluate("libdevice.clz(a) * 100 + libdevice.popc(a)", I32, I32, {-1, 5, 0}),
              ElementsAre(32, 2902, 3200));
  EXPECT_THAT(evaluate("libdevice.mulhi(a, b)", I32, I32, {-0x1p30}, {8}), ElementsAre(-2));
  EXPECT_THAT(evaluate("tl.umulhi(a, b)", U64, U64, {0x1p63}, {6}), ElementsAre(3));
}

TEST(Math, AnUnknownLibdeviceFunctionNamesItsLine) {
  Kernel kernel(script(R"(
@triton.jit
def k(x):
    tl.store(x, libdevice.tanh(tl.load(x)))
)"));
  kernel.op()->walk([](mlir::Operation *op) {
    if (op->hasAttr("symbol"))
      op->setAttr("symbol", mlir::StringAttr::get(op->getContext(), "__nv_novel"));
  });
  try {
    kernel.run();
    FAIL();
  } catch (const Error &error) {
    EXPECT_EQ(error.diagnostic.rule, "unsupported");
    EXPECT_EQ(error.diagnostic.span.begin.line, 4);
    EXPECT_THAT(error.diagnostic.message, testing::HasSubstr("__nv_novel"));
  }
}

} // namespace
} // namespace tilescope::runtime
