#include "compiler/launch/ArgumentSpec.h"
#include "tests/launch/Sources.h"

#include <gmock/gmock.h>

namespace tilescope::launch {
namespace {

using testing::HasSubstr;
using Kind = Fill::Kind;

/// Resolves `a=text` beside an array `x` and the sizes `M` and `N`.
ResolvedLaunch resolveText(const std::string &text) {
  LaunchSources sources = sourcesFor({"x", "a"});
  sources.saved.sizes = {{"M", "6"}, {"N", "M*2"}};
  sources.user.arguments = {{"x", "fp16[M,N]"}, {"a", text}};
  return resolve(sources);
}

/// Also checks that the text shown for the value reads back as that value.
ArgumentValue valueOf(const std::string &text) {
  ResolvedLaunch resolved = resolveText(text);
  EXPECT_EQ(resolved.arguments[1].error, "") << text;
  const ArgumentValue &value = resolved.launch.arguments[1].value;
  for (const std::string &again :
       {spell(specOf(value, resolved.launch)), spell(parseArgument(text))})
    EXPECT_TRUE(resolveText(again).launch.arguments[1].value == value) << text << " as " << again;
  return value;
}

ArrayArgument arrayOf(const std::string &text) { return std::get<ArrayArgument>(valueOf(text)); }
Number numberOf(const std::string &text) { return *std::get<ScalarArgument>(valueOf(text)).value; }
Number whole(int64_t value) { return value; }
std::string errorOf(const std::string &text) { return resolveText(text).arguments[1].error; }

TEST(Argument, PointersAndTypedScalars) {
  EXPECT_TRUE(valueOf("*fp8e4nv") == ArgumentValue(PointerArgument{DType::Fp8E4}));
  EXPECT_TRUE(valueOf("i32") == ArgumentValue(ScalarArgument{DType::I32}));
  EXPECT_TRUE(valueOf("i64=M+1") == ArgumentValue(ScalarArgument{DType::I64, whole(7)}));
  EXPECT_TRUE(valueOf("fp64 = 0.1") == ArgumentValue(ScalarArgument{DType::Fp64, 0.1}));
}

TEST(Argument, NumbersKeepTheirPythonType) {
  EXPECT_EQ(numberOf("1024"), whole(1024));
  EXPECT_EQ(numberOf("2.0"), Number(2.0));
  EXPECT_EQ(numberOf("1e-05"), Number(1e-5));
  EXPECT_EQ(numberOf("1e22"), Number(1e22));
  EXPECT_EQ(numberOf("True"), Number(true));
  EXPECT_EQ(numberOf("-9223372036854775808"), whole(INT64_MIN));
  EXPECT_EQ(numberOf("0xFFFFFFFFFFFFFFFF"), Number(UINT64_MAX));
  EXPECT_EQ(numberOf("-float('inf')"), Number(-HUGE_VAL));
}

TEST(Argument, ArithmeticIsPythons) {
  EXPECT_EQ(numberOf("M*N"), whole(72));
  EXPECT_EQ(numberOf("-7//2"), whole(-4));
  EXPECT_EQ(numberOf("-7%3"), whole(2));
  EXPECT_EQ(numberOf("N/M"), Number(2.0));
  EXPECT_EQ(numberOf("2**10+(1<<3)"), whole(1032));
  EXPECT_EQ(numberOf("4**-0.5"), Number(0.5));
  EXPECT_EQ(numberOf("triton.cdiv(N,5)"), whole(3));
  EXPECT_EQ(numberOf("next_power_of_2(N)"), whole(16));
  EXPECT_EQ(numberOf("max(M,N,3)"), whole(12));
}

TEST(Argument, ExpressionsSeeOtherArrays) {
  EXPECT_EQ(numberOf("x.stride(0)"), whole(12));
  EXPECT_EQ(numberOf("x.stride(-1)"), whole(1));
  EXPECT_EQ(numberOf("x.shape[1]+x.size(0)"), whole(18));
  EXPECT_EQ(numberOf("x.numel()+len(x)"), whole(78));
}

TEST(Argument, OtherValuesAreLeftToTheFrontEnd) {
  for (const char *text : {"None", "'a:b=c'", "tl.float16", "(2, 4)", "relu", "2**70"})
    EXPECT_TRUE(valueOf(text) == ArgumentValue(ConstantArgument{text})) << text;
}

TEST(Argument, Fills) {
  EXPECT_EQ(arrayOf("fp16[4096,128]").shape, (std::vector<int64_t>{4096, 128}));
  EXPECT_TRUE(arrayOf("fp32[]").shape.empty());
  EXPECT_TRUE(arrayOf("fp16[4]").fill == Fill{Kind::Randn});
  EXPECT_TRUE(arrayOf("u8[4]").fill == (Fill{.kind = Kind::RandInt, .high = 100}));
  EXPECT_TRUE(arrayOf("fp32[4]:out").fill == Fill{Kind::Zeros});
  EXPECT_TRUE(arrayOf("bf16[M,N]:randn*30").fill == (Fill{Kind::Randn, 30}));
  EXPECT_TRUE(arrayOf("fp32[4]:rand*1/4").fill == (Fill{Kind::Rand, 0.25}));
  EXPECT_TRUE(arrayOf("i8[4]:randint(-M,N)").fill == (Fill{Kind::RandInt, 1, -6, 12}));
  EXPECT_TRUE(arrayOf("i32[4]:arange(start=3,step=2)").fill == (Fill{Kind::Arange, 2, 3}));
  EXPECT_THAT(arrayOf("i32[3]=[0,100,N]").fill.values,
              testing::ElementsAre(whole(0), whole(100), whole(12)));
  EXPECT_EQ(arrayOf("fp32[2,2]=[[1,2],[3,4.5]]:out").fill.values.back(), Number(4.5));
  EXPECT_THAT(arrayOf("fp32[9]:ones").fill.values, testing::ElementsAre(whole(1)));
}

TEST(Argument, Views) {
  ArrayArgument view = arrayOf("fp16[N,M]:same(x):strides(1,N):offset(2):out");
  EXPECT_EQ(view.sameAs, "x");
  EXPECT_EQ(view.strides, (std::vector<int64_t>{1, 12}));
  EXPECT_EQ(view.offset, 2);
  EXPECT_TRUE(view.output);
  EXPECT_EQ(arrayOf("same(x)").shape, (std::vector<int64_t>{6, 12}));
}

TEST(Argument, Files) {
  EXPECT_EQ(arrayOf("@my data/a:b.npy").fill.path, "my data/a:b.npy");
  ArrayArgument tensor = arrayOf("@w.safetensors:layer.0:weight:out");
  EXPECT_EQ(tensor.fill.path, "w.safetensors");
  EXPECT_EQ(tensor.fill.key, "layer.0:weight");
  EXPECT_EQ(tensor.dtype, DType::Bf16);
  EXPECT_TRUE(tensor.output);
  EXPECT_EQ(arrayOf("@w.safetensors:out").fill.key, "out");
}

TEST(Argument, WrongTextIsExplained) {
  const std::pair<const char *, const char *> cases[] = {
      {"", "a value is missing"},
      {"1 +", "cannot read 1 +"},
      {"*f32", "'f32' is not a dtype"},
      {"float16[4]", "'float16' is not a dtype"},
      {"fp16[4", "an array is written as"},
      {"fp16[K]", "--size K="},
      {"fp16[-1]", "cannot be negative"},
      {"fp16[1.5]", "1.5 is not an integer"},
      {"fp16[2**40,2**40]", "too large"},
      {"fp16[4]:gauss", "cannot read :gauss"},
      {"fp16[4]:zeros:rand", "given twice"},
      {"fp16[4]:strides(1,2)", "2 strides are given"},
      {"i32[3]=[1,2]", "2 values are given"},
      {"u8[1]=256", "256 is not a value of u8"},
      {"u8[4]:randint(300)", "299 is not a value of u8"},
      {"i32[4]:randint(5,5)", "no integer from 5 up to 5"},
      {"i32=0.5", "0.5 is not a value of i32"},
      {"x.stride(2)", "no axis 2"},
      {"M//0", "division by zero"},
      {"same(M)", "M is not an array argument"},
      {"a+1", "a depends on itself"},
      {"@", "name is missing"},
  };
  for (auto [text, message] : cases)
    EXPECT_THAT(errorOf(text), HasSubstr(message)) << text;
}

} // namespace
} // namespace tilescope::launch
