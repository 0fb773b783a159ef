#include "tests/diagnosis/RandomKernel.h"

#include "compiler/diagnosis/source/Code.h"
#include "compiler/support/Format.h"

#include <random>

namespace tilescope::test {
namespace {

using enum DType;

class Writer {
public:
  explicit Writer(unsigned seed) : random(seed), isReal(chance(45)), main(narrowType()) {}

  Source write() {
    Source source;
    std::vector<std::string> parameters{source.set("grid=1")};
    body = "i = tl.arange(0, 512)\n";
    auto addArray = [&](const char *name, DType dtype) {
      parameters.push_back(source.set(format("{0}_ptr={1}[512]", name, nameOf(dtype))));
    };
    for (const char *name : {"a", "b", "c"}) {
      addArray(name, tiles.empty() || chance(55) ? main : chance(85) ? narrowType() : oddType());
      body += format("{0} = tl.load({0}_ptr + i)\n", name);
      tiles.emplace_back(name);
    }
    parameters.push_back(source.set("n=" + pick({"3", "200", "-7", "70000"})));
    for (size_t count = below(3); count > 0; --count)
      statement();
    for (const char *name : {"x", "y"}) {
      addArray(name, chance(70) ? main : chance(50) ? narrowType() : wideType());
      std::string value = chance(15) ? pick(tiles) : expression(1 + below(2));
      body += format("tl.store({0}_ptr + i, {1})\n", name, value);
    }
    source.write(parameters, body);
    return source;
  }

private:
  size_t below(size_t count) { return random() % count; }
  bool chance(size_t percent) { return below(100) < percent; }
  std::string pick(const std::vector<std::string> &choices) {
    return choices[below(choices.size())];
  }
  DType pickType(const std::vector<DType> &choices) { return choices[below(choices.size())]; }

  DType narrowType() {
    return isReal ? pickType({Fp16, Fp16, Fp16, Bf16, Bf16, Fp32})
                  : pickType({U8, I8, U16, I16, U16, I16, I32});
  }
  DType wideType() {
    return isReal ? pickType({Fp32, Fp32, Fp64}) : pickType({I32, I32, U32, I64, U64, Fp32});
  }
  DType oddType() {
    return isReal ? pickType({Fp8E4, Fp8E5, I8, U8, I16, Fp64}) : pickType({I1, U32, I64, Fp16});
  }

  std::string number() {
    std::string text =
        isReal ? pick({"0.0", "1.0", "-1.0", "0.5", "1.5", "0.1", "3", "0", "448.0", "65504.0",
                       "1e-3", "1e-7", "1e9", "6.103515625e-05", "float('inf')", "float('-inf')"})
               : pick({"0", "1", "2", "3", "7", "15", "64", "100", "127", "128", "156", "255",
                       "256", "-1", "-128", "32767", "65535"});
    if (!chance(35))
      return text;
    std::string name = format("k{0}", ++constants);
    body += format("{0}{1} = {2}\n", name, chance(20) ? ": tl.constexpr" : "", text);
    return name;
  }

  std::string operand(size_t depth) {
    return chance(45) ? number() : chance(8) ? "n" : expression(depth);
  }

  std::string condition(size_t depth) {
    std::string left = expression(depth);
    std::string test = pick({"<", "<=", ">", ">=", "==", "!="});
    return format("{0} {1} {2}", left, test, operand(depth));
  }

  std::string cast(const std::string &value) {
    if (chance(15))
      return format("{0}.to({1}.dtype)", value, pick(tiles));
    return format("{0}.to(tl.{1})", value,
                  diagnosis::languageName(chance(60)   ? wideType()
                                          : chance(60) ? main
                                                       : narrowType()));
  }

  std::string expression(size_t depth) {
    if (depth == 0)
      return chance(15) ? cast(pick(tiles)) : pick(tiles);
    std::string left = expression(below(depth));
    std::vector<std::string> operators{"+", "-", "*"};
    if (!isReal)
      operators.insert(operators.end(), {"&", "|", "^"});
    std::string op = pick(operators);
    size_t kind = below(20);
    std::string right = operand(below(depth));
    if (kind < 6)
      return chance(80) ? format("({0} {1} {2})", left, op, right)
                        : format("({2} {1} {0})", left, op, right);
    if (kind < 11)
      return format("tl.{0}({1}, {2})", pick({"maximum", "minimum"}), left, right);
    if (kind < 13)
      return format("tl.where({0}, {1}, {2})", condition(depth - 1), left, right);
    if (kind == 13)
      return isReal ? format("tl.clamp({0}, -2.0, {1})", left, pick({"2.0", "0.1", "448.0"}))
                    : format("({0} {1} {2})", left, pick({"<<", ">>"}), pick({"1", "4", "7"}));
    if (kind == 14)
      return format("({0} {1} {2})", left, isReal ? "/" : pick({"//", "%"}),
                    pick({"2", "3", "10"}));
    if (kind == 15)
      return format("tl.abs({0})", left);
    if (kind == 16)
      return format("({0} {1} tl.{2}({3}))", left, op, pick({"max", "min"}), pick(tiles));
    if (kind == 17)
      return format("tl.reshape(tl.trans(tl.reshape({0}, (16, 32))), (512,))", left);
    return cast(expression(depth - (chance(50) ? 1 : 0)));
  }

  void statement() {
    std::string name = format("t{0}", tiles.size());
    std::string value = expression(1 + below(2));
    body += format("{0} = {1}\n", name, value);
    tiles.push_back(name);
    if (!chance(15))
      return;
    std::string next = expression(1);
    body += format("{0}\n    {1} = {2}.to({1}.dtype)\n", pick({"for _ in range(3):", "if n > 5:"}),
                   name, next);
  }

  std::mt19937 random;
  bool isReal;
  DType main;
  std::vector<std::string> tiles;
  std::string body;
  int constants = 0;
};

} // namespace

Source randomKernel(unsigned seed) { return Writer(seed).write(); }

} // namespace tilescope::test
