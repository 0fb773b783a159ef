#include "compiler/runtime/arrays/SmallFloats.h"
#include "compiler/runtime/arrays/Elements.h"

namespace tilescope::runtime {
namespace {

using llvm::APFloat;

class SmallFloats : public testing::TestWithParam<DType> {
protected:
  const llvm::fltSemantics &semantics() const {
    switch (dtype) {
    case DType::Fp16: return APFloat::IEEEhalf();
    case DType::Bf16: return APFloat::BFloat();
    case DType::Fp8E4: return APFloat::Float8E4M3FN();
    default: return APFloat::Float8E5M2();
    }
  }

  APFloat fromBits(uint32_t bits) const {
    return {semantics(), llvm::APInt(bitWidth(dtype), bits)};
  }

  uint64_t expectedBits(APFloat value, llvm::RoundingMode mode) const {
    bool isNegative = value.isNegative(), lost = false;
    value.convert(semantics(), mode, &lost);
    if (isFp8(dtype) && !value.isFinite())
      value = APFloat::getLargest(semantics(), isNegative);
    return value.bitcastToAPInt().getZExtValue();
  }

  /// Every finite value and every midpoint above one, which is where rounding can go wrong.
  std::vector<double> boundaries() const {
    std::vector<double> points;
    double below = 0, step = 0;
    for (uint32_t bits = 1; fromBits(bits).isFinite(); ++bits) {
      double value = fromBits(bits).convertToDouble();
      step = value - below;
      points.insert(points.end(), {below + step / 2, value});
      below = value;
    }
    points.insert(points.end(), {below + step / 2, 3e38});
    return points;
  }

  DType dtype = GetParam();
};

TEST_P(SmallFloats, DecodesEveryPatternAndGivesItBack) {
  visitSmallFloat(dtype, [&](auto small) {
    for (uint32_t bits = 0; bits < 1U << bitWidth(dtype); ++bits) {
      float value = small.decode(bits);
      ASSERT_EQ(std::isnan(value), fromBits(bits).isNaN()) << bits;
      ASSERT_TRUE(std::isnan(value) ||
                  APFloat(value).bitwiseIsEqual(APFloat(fromBits(bits).convertToFloat())))
          << bits;
      ASSERT_EQ(small.encodeExact(value), bits);
    }
  });
}

TEST_P(SmallFloats, RoundsFloatsAtEveryBoundary) {
  visitSmallFloat(dtype, [&](auto small) {
    for (double point : boundaries())
      for (float x : {float(point), std::nextafter(float(point), 0.F),
                      -std::nextafter(float(point), INFINITY)}) {
        ASSERT_EQ(small.encode(x), expectedBits(APFloat(x), llvm::RoundingMode::NearestTiesToEven))
            << x;
        ASSERT_EQ(small.encodeTowardZero(x),
                  expectedBits(APFloat(x), llvm::RoundingMode::TowardZero))
            << x;
      }
    EXPECT_TRUE(fromBits(small.encode(NAN)).isNaN());
    EXPECT_EQ(fromBits(small.encode(-INFINITY)).isInfinity(), !isFp8(dtype));
  });
}

TEST_P(SmallFloats, RoundsDoublesOnlyOnce) {
  for (double point : boundaries())
    for (double x : {-point, std::nextafter(point, 0), std::nextafter(point, INFINITY)})
      ASSERT_EQ(elementBits(dtype, x),
                expectedBits(APFloat(x), llvm::RoundingMode::NearestTiesToEven))
          << x;
}

INSTANTIATE_TEST_SUITE_P(, SmallFloats,
                         testing::Values(DType::Fp16, DType::Bf16, DType::Fp8E4, DType::Fp8E5),
                         [](const auto &info) { return std::string(nameOf(info.param)); });

TEST(Elements, LargeIntegersRoundOnlyOnce) {
  int64_t tie = (int64_t(1) << 62) + (int64_t(1) << 54);
  EXPECT_EQ(elementBits(DType::Bf16, tie), 0x5e80U);
  EXPECT_EQ(elementBits(DType::Bf16, tie + 1), 0x5e81U);
  EXPECT_EQ(elementBits(DType::Bf16, -tie - 1), 0xde81U);
}

TEST(Elements, IntegersWrapAndFloatsSaturate) {
  EXPECT_EQ(elementBits(DType::U8, int64_t(-1)), 255U);
  EXPECT_EQ(elementBits(DType::U8, -1.0), 0U);
  EXPECT_EQ(elementBits(DType::I8, 1e9), 127U);
  EXPECT_EQ(elementBits(DType::U64, 1e30), UINT64_MAX);
  EXPECT_EQ(elementBits(DType::I1, 0.5), 1U);
}

} // namespace
} // namespace tilescope::runtime
