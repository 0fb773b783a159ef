// PTX's instructions on floats, and its conversions. An approximate instruction gives the rounded
// exact result.

#include "compiler/runtime/cpu/ptx/Instruction.h"

#include "llvm/ADT/APSInt.h"

namespace tilescope::runtime::cpu::ptx {
namespace {

using llvm::APFloat;
using Mode = llvm::RoundingMode;

constexpr std::array modes{Mode::NearestTiesToEven, Mode::TowardZero, Mode::TowardNegative,
                           Mode::TowardPositive, Mode::NearestTiesToAway};

APFloat converted(APFloat value, const llvm::fltSemantics &to, Mode mode) {
  bool isInexact = false;
  value.convert(to, mode, &isInexact);
  return value;
}

double toDouble(const APFloat &value) {
  return converted(value, APFloat::IEEEdouble(), modes[0]).convertToDouble();
}

/// The modifiers that all float instructions share.
struct Finish {
  Finish(Mnemonic &mnemonic, Type type)
      : type(type), mode(modes[std::max(mnemonic.takeOneOf("rn rz rm rp rna"), 0)]),
        flushes(mnemonic.take("ftz")), saturates(mnemonic.take("sat")),
        rectifies(mnemonic.take("relu")) {}

  APFloat flushed(const APFloat &value) const {
    return flushes && value.isDenormal()
               ? APFloat::getZero(value.getSemantics(), value.isNegative())
               : value;
  }

  uint64_t encode(APFloat value) const {
    const llvm::fltSemantics &semantics = value.getSemantics();
    if (value.isNaN() ? saturates : value.isNegative() && (saturates || rectifies))
      return 0;
    if (value.isNaN() && type.bits < 64)
      return llvm::maxUIntN(type.bits - 1);
    if (saturates)
      value = llvm::minnum(value, APFloat::getOne(semantics));
    return flushed(value).bitcastToAPInt().getZExtValue();
  }

  Type type;
  Mode mode;
  bool flushes;
  bool saturates;
  bool rectifies;
};

using Floats = std::array<APFloat, 3>;

struct Function {
  size_t count = 0;
  std::function<APFloat(Floats &)> apply;
};

Function exactFunction(Mnemonic &mnemonic, Mode mode) {
  llvm::StringRef op = mnemonic.opcode;
  bool keepsNan = (op == "min" || op == "max") && mnemonic.take("NaN");
#define DEFINE(name, count, expression)                                                            \
  if (op == (name))                                                                                \
    return {count, [=](Floats &x) -> APFloat { return expression; }};
  DEFINE("add", 2, (x[0].add(x[1], mode), x[0]))
  DEFINE("sub", 2, (x[0].subtract(x[1], mode), x[0]))
  DEFINE("mul", 2, (x[0].multiply(x[1], mode), x[0]))
  DEFINE("div", 2, (x[0].divide(x[1], mode), x[0]))
  DEFINE("fma", 3, (x[0].fusedMultiplyAdd(x[1], x[2], mode), x[0]))
  DEFINE("mad", 3, (x[0].fusedMultiplyAdd(x[1], x[2], mode), x[0]))
  DEFINE("rcp", 1, (x[1] = APFloat::getOne(x[0].getSemantics()), x[1].divide(x[0], mode), x[1]))
  DEFINE("abs", 1, llvm::abs(x[0]))
  DEFINE("neg", 1, -x[0])
  DEFINE("copysign", 2, APFloat::copySign(x[1], x[0]))
  DEFINE("min", 2, keepsNan ? llvm::minimum(x[0], x[1]) : llvm::minimumnum(x[0], x[1]))
  DEFINE("max", 2, keepsNan ? llvm::maximum(x[0], x[1]) : llvm::maximumnum(x[0], x[1]))
#undef DEFINE
  return {};
}

Function libraryFunction(llvm::StringRef op, Type type, Mode mode) {
  using Real = double (*)(double);
  Real function = llvm::StringSwitch<Real>(op)
                      .Case("sqrt", ::sqrt)
                      .Case("rsqrt", [](double x) { return 1 / std::sqrt(x); })
                      .Case("sin", ::sin)
                      .Case("cos", ::cos)
                      .Case("lg2", ::log2)
                      .Case("ex2", ::exp2)
                      .Case("tanh", ::tanh)
                      .Default(nullptr);
  if (!function || (type.bits == 64 && mode != modes[0]))
    return {};
  return {1, [=](Floats &x) {
            return converted(APFloat(function(toDouble(x[0]))), *type.semantics, mode);
          }};
}

Operation comparison(Mnemonic &mnemonic, const Finish &finish) {
  // A position in this list, plus one, has a bit for each of: less, equal, greater, unordered.
  int holds = mnemonic.takeOneOf("lt eq le gt ne ge num nan ltu equ leu gtu neu geu") + 1;
  if (holds == 0 || finish.type.lanes > 1)
    return {};
  return {2, [=](const Sources &x) -> uint64_t {
            return holds >> finish.flushed(finish.type.decode(x[0]))
                                .compare(finish.flushed(finish.type.decode(x[1]))) &
                   1;
          }};
}

Operation classTest(Mnemonic &mnemonic, Type type) {
  int test = mnemonic.takeOneOf("finite infinite number notanumber normal subnormal");
  if (test < 0)
    return {};
  return {1, [=](const Sources &x) -> uint64_t {
            APFloat value = type.decode(x[0]);
            return std::array{value.isFinite(),
                              value.isInfinity(),
                              !value.isNaN(),
                              value.isNaN(),
                              value.isNormal() || value.isZero(),
                              value.isDenormal()}[test];
          }};
}

Operation integerToInteger(Mnemonic &mnemonic, Type to, Type from) {
  return {1, [=, saturates = mnemonic.take("sat")](const Sources &x) {
            __int128_t value = from.extend(x[0]);
            if (from.isSigned)
              value = int64_t(value);
            if (saturates)
              value = to.isSigned ? std::clamp<__int128_t>(value, llvm::minIntN(to.bits),
                                                           llvm::maxIntN(to.bits))
                                  : std::clamp<__int128_t>(value, 0, llvm::maxUIntN(to.bits));
            return to.extend(uint64_t(value));
          }};
}

Operation floatToInteger(const Finish &finish, Type from, Mode mode) {
  return {1, [=](const Sources &x) {
            Type to = finish.type;
            APFloat value = finish.flushed(from.decode(x[0]));
            if (value.isNaN() && (from.bits == 64 || to.bits == 64))
              return to.extend(uint64_t(1) << (to.bits - 1));
            llvm::APSInt result(to.bits, !to.isSigned);
            bool isExact = false;
            value.convertToInteger(result, mode, &isExact);
            return to.extend(result.getZExtValue());
          }};
}

} // namespace

Operation floatOperation(Mnemonic &mnemonic) {
  Type type = mnemonic.types.back();
  Finish finish(mnemonic, type);
  if (mnemonic.opcode == "setp")
    return comparison(mnemonic, finish);
  if (mnemonic.opcode == "testp")
    return classTest(mnemonic, type);
  mnemonic.takeOneOf("approx full");
  Function function = exactFunction(mnemonic, finish.mode);
  if (!function.apply)
    function = libraryFunction(mnemonic.opcode, type, finish.mode);
  if (!function.apply)
    return {};
  return {function.count, [=](const Sources &x) {
            uint64_t result = 0;
            for (int lane = 0; lane < type.lanes; ++lane) {
              auto read = [&](size_t i) { return finish.flushed(type.decode(x[i], lane)); };
              Floats operands{read(0), read(1), read(2)};
              result |= finish.encode(function.apply(operands)) << lane * type.bits;
            }
            return result;
          }};
}

Operation conversion(Mnemonic &mnemonic) {
  if (mnemonic.types.size() != 2)
    return {};
  Type to = mnemonic.types[0], from = mnemonic.types[1];
  if (!to.semantics && !from.semantics)
    return integerToInteger(mnemonic, to, from);
  int wholeMode = mnemonic.takeOneOf("rni rzi rmi rpi");
  Finish finish(mnemonic, to);
  if (!to.semantics)
    return wholeMode < 0 ? Operation() : floatToInteger(finish, from, modes[wholeMode]);

  auto convert = [=, staysFinite = mnemonic.take("satfinite")](uint64_t word, int lane) {
    APFloat value(*to.semantics);
    if (!from.semantics) {
      value.convertFromAPInt(llvm::APInt(64, from.extend(word)), from.isSigned, finish.mode);
      return finish.encode(value);
    }
    APFloat source = finish.flushed(from.decode(word, lane));
    if (wholeMode >= 0)
      source.roundToIntegral(modes[wholeMode]);
    if (source.isNaN() && !finish.saturates && to.bits < 64)
      return llvm::maxUIntN(to.bits - 1);
    APFloat largest = APFloat::getLargest(*to.semantics, source.isNegative());
    bool isCut = staysFinite && std::abs(toDouble(source)) > std::abs(toDouble(largest));
    return finish.encode(isCut ? largest : converted(source, *to.semantics, finish.mode));
  };
  // Two scalars make a pair, the first in the high half. A tf32 lies at the top of its register.
  bool joins = to.lanes > from.lanes;
  int padding = to.semantics == &APFloat::FloatTF32() ? 32 - to.bits : 0;
  return {joins ? 2U : 1U, [=](const Sources &x) {
            if (to.lanes == 1)
              return convert(x[0], 0) << padding;
            return joins ? convert(x[0], 0) << to.bits | convert(x[1], 0)
                         : convert(x[0], 1) << to.bits | convert(x[0], 0);
          }};
}

} // namespace tilescope::runtime::cpu::ptx
