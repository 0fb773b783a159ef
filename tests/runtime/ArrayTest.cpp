#include "compiler/runtime/arrays/Fill.h"
#include "compiler/runtime/arrays/Statistics.h"
#include "tests/runtime/Harness.h"

namespace tilescope::runtime {
namespace {

using namespace harness;
using testing::ElementsAre;
using testing::HasSubstr;

Array filled(DType dtype, std::vector<int64_t> shape, const Fill &fill, const char *name = "x") {
  Array array = Array::zeros(dtype, std::move(shape));
  fillArray(array, fill, name);
  return array;
}

Array of(DType dtype, const std::vector<Number> &values) {
  return filled(dtype, {std::ssize(values)}, listed(dtype, values).fill);
}

TEST(Array, ViewsShareAStorageAndCopiesDoNot) {
  Array base = filled(DType::I16, {3, 4}, counting);
  Array view{DType::I16, {2, 2}, {1, 4}, 5, base.storage};
  Array copy = view.copy();
  base.set(5, int64_t(-7));
  EXPECT_THAT(valuesOf(view), ElementsAre(-7, 9, 6, 10));
  EXPECT_THAT(valuesOf(copy), ElementsAre(5, 9, 6, 10));
}

TEST(Array, RefusesWhatNoMemoryHolds) {
  EXPECT_THAT(errorOf([] { Array::zeros(DType::Fp64, {1 << 20, 1 << 20}); }),
              HasSubstr("out-of-resources: an array would take 8.0 TiB"));
  EXPECT_THAT(errorOf([] { Array::zeros(DType::U8, {INT64_MAX, INT64_MAX}); }),
              HasSubstr("more elements than any memory"));
  EXPECT_THAT(errorOf([] { Array::zeros(DType::U8, {2, -1}); }), HasSubstr("negative size"));
}

TEST(Fill, IsPinnedAndDiffersByName) {
  // Saved results depend on these bits.
  EXPECT_EQ(filledBits(DType::Fp32, {}, "x", 0), 3195554386U);
  EXPECT_EQ(filledBits(DType::Fp32, {}, "x", 123456789), 1060568001U);
  EXPECT_NE(valuesOf(filled(DType::Fp32, {8}, {}, "x")),
            valuesOf(filled(DType::Fp32, {8}, {}, "y")));
}

TEST(Fill, DependsOnTheIndexAndNotOnTheLayout) {
  Array dense = filled(DType::Fp32, {300, 500}, {});
  Array transposed = Array::zeros(DType::Fp32, {300, 500});
  transposed.strides = {1, 300};
  fillArray(transposed, {}, "x");
  EXPECT_TRUE(compare(transposed, dense, {}).matches());
  EXPECT_EQ(std::bit_cast<float>(uint32_t(filledBits(DType::Fp32, {}, "x", 149999))),
            dense.doubleAt(149999));
}

TEST(Fill, RandnIsNormal) {
  double squares = 0, fourths = 0, neighbours = 0, previous = 0, count = 400000;
  Array array = filled(DType::Fp32, {int64_t(count)}, {});
  for (double x : valuesOf(array)) {
    squares += x * x;
    fourths += x * x * x * x;
    neighbours += x * std::exchange(previous, x);
  }
  EXPECT_NEAR(summarize(array).mean, 0, 0.01);
  EXPECT_NEAR(squares / count, 1, 0.01);
  EXPECT_NEAR(fourths / count, 3, 0.06);
  EXPECT_NEAR(neighbours / count, 0, 0.01);
}

TEST(Fill, StaysInItsRangeInEveryDType) {
  for (DType dtype : allDTypes()) {
    Fill fill = isFloat(dtype) ? Fill{Fill::Kind::Rand} : randomBelow(2);
    Summary summary = summarize(filled(dtype, {20000}, fill));
    EXPECT_GE(summary.min, 0) << nameOf(dtype);
    EXPECT_EQ(summary.max < 1, isFloat(dtype)) << nameOf(dtype);
    EXPECT_NEAR(summary.mean, 0.5, 0.06) << nameOf(dtype);
  }
  Summary signs =
      summarize(filled(DType::I8, {9000}, {.kind = Fill::Kind::RandInt, .low = -128, .high = 128}));
  EXPECT_EQ(std::pair(signs.min, signs.max), std::pair(-128.0, 127.0));
}

TEST(Fill, RefusesWhatDoesNotFit) {
  EXPECT_THAT(errorOf([] { filled(DType::I32, {3}, listed(DType::I32, {1.0, 2.0}).fill); }),
              HasSubstr("2 values are given for the 3 elements"));
  EXPECT_THAT(errorOf([] { filled(DType::I32, {3}, randomBelow(0)); }), HasSubstr("no integer"));
}

TEST(Statistics, SummaryCountsWhatIsNotFinite) {
  Summary summary = summarize(of(DType::Fp16, {1.0, NAN, -3.0, INFINITY, -INFINITY, 8.0}));
  EXPECT_THAT(summary, testing::FieldsAre(-3, 8, 2, 1, 2));
  EXPECT_TRUE(std::isnan(summarize(Array::zeros(DType::Fp32, {0})).mean));
}

TEST(Statistics, ComparisonNamesTheWorstElement) {
  Array expected = of(DType::Fp64, {1000.0, 1.0, NAN, INFINITY});
  Array actual = of(DType::Fp32, {1020.0, 1.5, NAN, INFINITY});
  actual.shape = {2, 2};
  actual.strides = {2, 1};
  Comparison found = compare(actual, expected, {.rtol = 0.01});
  EXPECT_EQ(found.message,
            "2 of 4 elements differ; the worst is [0, 1], which is 1.5 where 1 is expected");
  EXPECT_EQ(found.maxDifference, 20);
  EXPECT_TRUE(compare(actual, expected, {.rtol = 0.01, .atol = 10}).matches());
  EXPECT_FALSE(compare(of(DType::Fp32, {NAN}), of(DType::Fp32, {0.0}), {1, 1}).matches());
  EXPECT_FALSE(compare(of(DType::I64, {INT64_MAX}), of(DType::I64, {INT64_MAX - 1}), {}).matches());
  EXPECT_THAT(errorOf([&] { compare(actual, of(DType::I8, {true}), {}); }),
              HasSubstr("sizes differ"));
}

const char *const copyKernel = R"(
@triton.jit
def copy(x, out, n):
    i = tl.arange(0, 4)
    tl.store(out + i, tl.load(x + i) + n)
)";

TEST(Bind, SharesStorageBetweenViews) {
  ArrayArgument tail = input(DType::I32, {4}, listed(DType::I32, {int64_t(9)}).fill);
  tail.sameAs = "x";
  tail.offset = 4;
  Kernel kernel(script(copyKernel),
                {{"x", input(DType::I32, {6}, counting)}, {"out", tail}, {"n", whole(10)}});
  EXPECT_THAT(kernel["out"], ElementsAre(4, 5, 9, 9));
  BoundLaunch before = deepCopy(kernel.bound);
  EXPECT_EQ(kernel.run(), "");
  EXPECT_THAT(kernel["x"], ElementsAre(0, 1, 2, 3, 10, 11));
  const auto &x = std::get<Array>(before.arguments[0].value);
  EXPECT_THAT(valuesOf(x), ElementsAre(0, 1, 2, 3, 4, 5));
  EXPECT_EQ(x.storage, std::get<Array>(before.arguments[1].value).storage);
}

TEST(Bind, SaysWhatARunLacks) {
  auto refusal = [](const Kernel::Arguments &arguments, Grid grid = {1, 1, 1}) {
    return errorOf([&] { Kernel(script(copyKernel), arguments, grid); });
  };
  EXPECT_THAT(refusal({{"x", PointerArgument{DType::Fp16}}}),
              HasSubstr("x is a pointer with no memory"));
  EXPECT_THAT(refusal({{"n", ScalarArgument{DType::I32}}}),
              HasSubstr("n has the type i32 and no value"));
  EXPECT_THAT(refusal({}, {1, 65536, 1}), HasSubstr("65536 programs along axis 1"));
  EXPECT_THAT(refusal({{"x", input(DType::Fp32, {int64_t(1) << 42})}}),
              HasSubstr("out-of-resources"));
  ArrayArgument circular = input(DType::Fp32, {4});
  circular.sameAs = "x";
  EXPECT_THAT(refusal({{"x", circular}}),
              HasSubstr("argument x: it shares its storage in a circle"));
}

} // namespace
} // namespace tilescope::runtime
