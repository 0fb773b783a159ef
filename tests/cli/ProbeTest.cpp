#include "tests/cli/Tilec.h"

namespace tilescope {
namespace {

using testing::Gt;
using testing::HasSubstr;
using testing::Lt;
namespace json = llvm::json;

struct Probing : TilecTest {
  json::Object probe(const std::string &file, const std::vector<std::string> &arguments) const {
    std::vector<std::string> words{"probe", file, "--json", "--arch", "sm_90"};
    for (const std::string &argument : arguments)
      llvm::append_values(words, argument.starts_with("grid=") ? "--grid" : "--arg",
                          argument.starts_with("grid=") ? argument.substr(5) : argument);
    Outcome outcome = tilec(words);
    EXPECT_EQ(outcome.status, 0) << outcome.err;
    return *llvm::cantFail(json::parse(outcome.out)).getAsObject();
  }

  std::string kernel(const std::string &text) const {
    return scratch.write("k.py", "import triton, triton.language as tl\n@triton.jit" + text);
  }

  static int64_t guilty(const json::Object &report) {
    const json::Object *place = report.getObject("guilty");
    return place ? *place->getInteger("line") : 0;
  }
  static const json::Object &item(const json::Object &report, const char *list, size_t i = 0) {
    static const json::Object none;
    const json::Array &items = *report.getArray(list);
    return i < items.size() ? *items[i].getAsObject() : none;
  }
  static double error(const json::Object &report) {
    return item(report, "outputs").getNumber("error").value_or(NAN);
  }
};

TEST_F(Probing, AgreesWithErrorsMeasuredOnAGpu) {
  json::Value recorded = llvm::cantFail(json::parse(readFile("tests/runtime/probe_cases.json")));
  for (const json::Value &entry : *recorded.getAsArray()) {
    const json::Object &one = *entry.getAsObject();
    std::vector<std::string> arguments;
    for (const auto &[name, value] : *one.getObject("args"))
      arguments.push_back(name.str() + "=" + value.getAsString()->str());
    SCOPED_TRACE(one.getString("file")->str());
    json::Object report = probe("tests/cases/" + one.getString("file")->str(), arguments);
    EXPECT_EQ(guilty(report), one.getInteger("line"));
    EXPECT_NEAR(error(report) / *one.getNumber("gpu_error"), 1, 0.01);
  }
}

TEST_F(Probing, BlamesTheLineThatReachesTheOutput) {
  json::Object report = probe(kernel(R"(
def k(x, out):
    i = tl.arange(0, 256)
    v = tl.load(x + i)
    rough = v.to(tl.float8e5).to(tl.float32)
    near = v + 1000.0
    tl.store(out + i, (near - 1000.0) + rough * 1e-6)
)"),
                              {"x=fp32[256]"});
  EXPECT_EQ(guilty(report), 7);
  EXPECT_THAT(*item(report, "lines", 1).getNumber("own"), Gt(0.01));
  EXPECT_THAT(*item(report, "lines", 2).getNumber("own"), Lt(1e-7));
  // Rounding to steps of 2^-14 leaves 2^-14 / sqrt(12), beside values of about 1.
  EXPECT_NEAR(error(report), 1.76e-5, 3e-6);
}

TEST_F(Probing, ASoundKernelHasNoGuiltyLine) {
  json::Object report = probe("tests/workloads/softmax.py",
                              {"x_ptr=fp16[8,1000]", "out_ptr=fp16[8,1000]:out", "cols=1000"});
  EXPECT_EQ(guilty(report), 0);
  EXPECT_THAT(report.getString("summary")->str(), HasSubstr("about as exact as fp16 allows"));
}

TEST_F(Probing, FollowsLoopsAndAtomicsThroughMemory) {
  // In fp16, 2048 + 1 is 2048.
  json::Object looped = probe(kernel(R"(
def k(x, out, n):
    total = tl.zeros([1], tl.float16)
    for i in range(n):
        if i >= 0:
            total += tl.load(x)
    tl.store(out + tl.arange(0, 1), total)
)"),
                              {"x=fp16[1]=1", "out=fp32[1]:out", "n=4096"});
  EXPECT_EQ(guilty(looped), 7);
  EXPECT_EQ(error(looped), 0.5);
  json::Object added = probe(kernel(R"(
def k(x, out):
    v = tl.load(x)
    tl.atomic_add(out, v)
)"),
                             {"x=fp16[1]=1", "out=fp16[1]:zeros", "grid=8192"});
  EXPECT_EQ(guilty(added), 5);
  EXPECT_EQ(error(added), 0.75);
}

TEST_F(Probing, NamesTheFirstOverflowNanAndFlush) {
  json::Object report = probe(kernel(R"(
def k(x, out):
    i = tl.arange(0, 4)
    v = tl.load(x + i)
    square = v * v
    ratio = square / (square + 1)
    tl.store(out + i, ratio)
)"),
                              {"x=fp16[4]=[1,300,0.0001,400]", "out=fp32[4]:out"});
  EXPECT_EQ(guilty(report), 6);
  EXPECT_EQ(item(report, "outputs").getInteger("lost"), 2);
  EXPECT_EQ(item(report, "events", 0).getString("message"),
            "90000 overflows to inf in fp16, in program (0, 0, 0) at element [1], and 1 more");
  EXPECT_EQ(item(report, "events", 1).getString("kind"), "flush");
  EXPECT_EQ(item(report, "events", 2).getString("kind"), "nan");
  EXPECT_EQ(item(report, "events", 2).getInteger("line"), 7);
}

TEST_F(Probing, AFaultEndsIt) {
  Outcome outcome = tilec(
      {"probe", "tests/cases/half_energy_sum.py", "--arg", "x_ptr=fp16[8]", "--arg", "BLOCK=16"});
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(outcome.err, HasSubstr("[out-of-bounds]"));
  EXPECT_EQ(outcome.out, "");
}

} // namespace
} // namespace tilescope
