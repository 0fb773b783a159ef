// libdevice's functions on the host. One entry serves a function's fp32 and fp64 forms: it works in
// double precision or exactly, and the result is then rounded to the op's type.

#include "compiler/runtime/cpu/Conversions.h"
#include "compiler/runtime/cpu/Translator.h"

#include <cfenv>
#include <numbers>

namespace tilescope::runtime::cpu {
namespace {

/// Holds every float and every 64-bit integer exactly.
using Exact = long double;
static_assert(std::numeric_limits<Exact>::digits >= 64);

struct Call {
  std::array<Exact, 4> values{};
  /// Of the first operand, and of the result.
  int inputBits = 32;
  int resultBits = 32;

  double operator[](size_t i) const { return double(values[i]); }
  float single(size_t i) const { return float(values[i]); }
  __int128_t whole(size_t i) const { return __int128_t(values[i]); }
  /// Two's complement, at the operand's width.
  uint64_t word(size_t i) const { return uint64_t(whole(i)) & llvm::maxUIntN(inputBits); }
};

using Function = Exact (*)(const Call &);

constexpr double sqrt2 = std::numbers::sqrt2;
constexpr Exact pi = std::numbers::pi_v<Exact>;

/// By bisection over the bits of a double, which is slow and cannot fail to converge.
double solve(double (*rising)(double), double target) {
  uint64_t low = 0, high = std::bit_cast<uint64_t>(30.0);
  while (high - low > 1) {
    uint64_t middle = std::midpoint(low, high);
    (rising(std::bit_cast<double>(middle)) <= target ? low : high) = middle;
  }
  return std::bit_cast<double>(low);
}

double erfcInverse(double y);

double erfInverse(double y) {
  double size = std::abs(y);
  return std::copysign(size <= 0.5 ? solve(::erf, size) : erfcInverse(1 - size), y);
}

double erfcInverse(double y) {
  if (!(y > 0 && y < 2))
    return y == 0 ? INFINITY : y == 2 ? -INFINITY : NAN;
  return y >= 0.5 ? erfInverse(1 - y) : solve([](double x) { return -std::erfc(x); }, -y);
}

Exact scaledErfc(Exact x) {
  // Past 100, exp overflows and the asymptotic series is exact enough.
  Exact u = 0.5L / (x * x);
  return x < 100 ? std::exp(x * x) * std::erfc(x)
                 : (1 - u * (1 - 3 * u * (1 - 5 * u))) / (x * std::sqrt(pi));
}

/// Exactly zero at the integers.
Exact sinPi(Exact x) {
  Exact reduced = std::remainder(x, 2.0L);
  if (std::abs(reduced) > 0.5L)
    reduced = std::copysign(1.0L, reduced) - reduced;
  return std::sin(reduced * pi);
}

/// The modified Bessel function of the first kind, by its power series.
Exact besselI(int order, Exact x) {
  Exact term = order == 0 ? 1 : x / 2, sum = term;
  for (int k = 1; std::abs(term) > std::abs(sum) * 1e-20L; ++k)
    sum += term *= x * x / (4.0L * k * (k + order));
  return sum;
}

/// `std::lgamma` writes a global.
double logGamma(double x) {
  int sign = 0;
  return lgamma_r(x, &sign);
}

double highWordOf(double x) {
  return std::bit_cast<double>(std::bit_cast<uint64_t>(x) >> 32 << 32);
}

Exact norm(const Call &x) {
  return std::hypot(std::hypot(x.values[0], x.values[1]), std::hypot(x.values[2], x.values[3]));
}

Exact permuteBytes(const Call &x) {
  uint64_t bytes = x.word(1) << 32 | x.word(0), result = 0;
  for (int i = 0; i < 4; ++i)
    result |= (bytes >> 8 * (x.word(2) >> 4 * i & 7) & 0xff) << 8 * i;
  return result;
}

/// Integer results wrap, so a function that converts has to saturate first.
Exact toInteger(const Call &x, Exact rounded, bool isSigned) {
  if (std::isnan(rounded))
    return x.inputBits == 64 || x.resultBits == 64 ? uint64_t(1) << (x.resultBits - 1) : 0;
  return isSigned
             ? std::clamp<Exact>(rounded, llvm::minIntN(x.resultBits), llvm::maxIntN(x.resultBits))
             : std::clamp<Exact>(rounded, 0, llvm::maxUIntN(x.resultBits));
}

llvm::StringMap<Function> makeTable() {
  llvm::StringMap<Function> table;
  // `names` is a list with spaces between.
  auto add = [&](llvm::StringRef names, Function function) {
    for (llvm::StringRef name : llvm::split(names, ' '))
      table[name] = function;
  };
#define DEFINE(names, expression) add(names, [](const Call &x) -> Exact { return expression; })
#define UNARY(name) DEFINE(#name, ::name(x[0]))
#define BINARY(name) DEFINE(#name, ::name(x[0], x[1]))
  // clang-format off
  UNARY(acos); UNARY(acosh); UNARY(asin); UNARY(asinh); UNARY(atan); UNARY(atanh); UNARY(cbrt);
  UNARY(ceil); UNARY(cos); UNARY(cosh); UNARY(erf); UNARY(erfc); UNARY(exp); UNARY(exp10);
  UNARY(exp2); UNARY(expm1); UNARY(fabs); UNARY(floor); UNARY(j0); UNARY(j1); UNARY(log);
  UNARY(log10); UNARY(log1p); UNARY(log2); UNARY(logb); UNARY(nearbyint); UNARY(rint);
  UNARY(round); UNARY(sin); UNARY(sinh); UNARY(tan); UNARY(tanh); UNARY(tgamma); UNARY(trunc);
  UNARY(y0); UNARY(y1);
  BINARY(atan2); BINARY(copysign); BINARY(fdim); BINARY(fmax); BINARY(fmin); BINARY(fmod);
  BINARY(remainder);
  // clang-format on
  DEFINE("pow powi", std::pow(x[0], x[1]));
  DEFINE("lgamma", logGamma(x[0]));
  DEFINE("jn", x[0] < 0 ? NAN : jn(int(x[0]), x[1]));
  DEFINE("yn", x[0] < 0 ? NAN : yn(int(x[0]), x[1]));
  DEFINE("cyl_bessel_i0", besselI(0, x[0]));
  DEFINE("cyl_bessel_i1", besselI(1, x[0]));
  DEFINE("sinpi", sinPi(x[0]));
  DEFINE("cospi", sinPi(0.5L - std::abs(std::remainder(x[0], 2))));
  DEFINE("erfinv", erfInverse(x[0]));
  DEFINE("erfcinv", erfcInverse(x[0]));
  DEFINE("erfcx", scaledErfc(x[0]));
  DEFINE("normcdf", std::erfc(-x[0] / sqrt2) / 2);
  DEFINE("normcdfinv", -sqrt2 * erfcInverse(2 * x[0]));
  DEFINE("hypot norm3d norm4d", norm(x));
  DEFINE("rhypot rnorm3d rnorm4d", 1 / norm(x));
  DEFINE("rsqrt frsqrt", 1 / std::sqrt(x.values[0]));
  DEFINE("rcbrt", 1 / std::cbrt(x.values[0]));
  DEFINE("rcp64h", highWordOf(1 / highWordOf(x[0])));
  DEFINE("saturate", std::fmin(std::fmax(x[0], 0), 1));
  DEFINE("ldexp scalbn", std::ldexp(x[0], int(x[1])));
  DEFINE("ilogb", std::isnan(x[0]) ? INT32_MIN : std::ilogb(x[0]));
  DEFINE("nextafter",
         x.inputBits == 32 ? std::nextafter(x.single(0), x.single(1)) : std::nextafter(x[0], x[1]));
  DEFINE("isnan isnand", std::isnan(x[0]));
  DEFINE("isinf isinfd", std::isinf(x[0]));
  DEFINE("finite isfinited", std::isfinite(x[0]));
  DEFINE("signbit signbitd", std::signbit(x[0]));

  // These have forms for each rounding mode.
  DEFINE("fadd dadd", x[0] + x[1]);
  DEFINE("fsub dsub", x[0] - x[1]);
  DEFINE("fmul dmul", x[0] * x[1]);
  DEFINE("fdiv ddiv fdivide", x[0] / x[1]);
  DEFINE("frcp drcp", 1 / x[0]);
  DEFINE("sqrt fsqrt dsqrt", std::sqrt(x[0]));
  DEFINE("fma", x.inputBits == 32 ? std::fma(x.single(0), x.single(1), x.single(2))
                                  : std::fma(x[0], x[1], x[2]));
  DEFINE("double2float int2float uint2float ll2float ull2float int2double uint2double ll2double "
         "ull2double",
         x.values[0]);
  DEFINE("float2int float2ll double2int double2ll llrint",
         toInteger(x, std::nearbyint(x.values[0]), true));
  DEFINE("float2uint float2ull double2uint double2ull",
         toInteger(x, std::nearbyint(x.values[0]), false));
  DEFINE("llround", toInteger(x, std::round(x[0]), true));

  DEFINE("abs llabs", std::abs(x.values[0]));
  DEFINE("min umin llmin ullmin", std::min(x.values[0], x.values[1]));
  DEFINE("max umax llmax ullmax", std::max(x.values[0], x.values[1]));
  DEFINE("clz clzll", x.inputBits - std::bit_width(x.word(0)));
  DEFINE("popc popcll", std::popcount(x.word(0)));
  DEFINE("ffs ffsll", x.word(0) == 0 ? 0 : std::countr_zero(x.word(0)) + 1);
  DEFINE("brev brevll", llvm::reverseBits(x.word(0)) >> (64 - x.inputBits));
  DEFINE("byte_perm", permuteBytes(x));
  DEFINE("mulhi mul64hi", int64_t(x.whole(0) * x.whole(1) >> x.inputBits));
  DEFINE("umulhi umul64hi", uint64_t(__uint128_t(x.word(0)) * x.word(1) >> x.inputBits));
  DEFINE("mul24", llvm::SignExtend64<24>(x.word(0)) * llvm::SignExtend64<24>(x.word(1)));
  DEFINE("umul24", (x.word(0) & 0xffffff) * (x.word(1) & 0xffffff));
  DEFINE("hadd uhadd", int64_t((x.whole(0) + x.whole(1)) >> 1));
  DEFINE("rhadd urhadd", int64_t((x.whole(0) + x.whole(1) + 1) >> 1));
  DEFINE("sad usad", std::abs(x.values[0] - x.values[1]) + x.values[2]);
  DEFINE("double2hiint", std::bit_cast<uint64_t>(x[0]) >> 32);
  DEFINE("double2loint", uint32_t(std::bit_cast<uint64_t>(x[0])));
  DEFINE("hiloint2double", std::bit_cast<double>(x.word(0) << 32 | x.word(1)));
#undef BINARY
#undef UNARY
#undef DEFINE
  return table;
}

struct Entry {
  Function function = nullptr;
  int rounding = FE_TONEAREST;
};

/// A symbol is `__nv_`, perhaps `fast_`, a name, `f` for fp32, and perhaps a rounding mode.
Entry lookUp(llvm::StringRef symbol) {
  static const llvm::StringMap<Function> table = makeTable();
  Entry entry;
  symbol.consume_front("__nv_");
  symbol.consume_front("fast_");
  for (auto [suffix, mode] : {std::pair("_rn", FE_TONEAREST), std::pair("_rz", FE_TOWARDZERO),
                              std::pair("_rd", FE_DOWNWARD), std::pair("_ru", FE_UPWARD)})
    if (symbol.consume_back(suffix))
      entry.rounding = mode;
  entry.function = table.lookup(symbol);
  if (!entry.function && symbol.consume_back("f"))
    entry.function = table.lookup(symbol);
  return entry;
}

/// How to read and write lanes of one dtype.
struct Codec {
  Exact (*read)(const void *lanes, size_t i);
  void (*write)(void *lanes, size_t i, Exact value);
};

Codec codecOf(DType dtype) {
  return visitLane(dtype, []<typename T>(T) {
    using Between = std::conditional_t<std::is_integral_v<T>, __int128_t, T>;
    return Codec{
        [](const void *lanes, size_t i) -> Exact { return static_cast<const T *>(lanes)[i]; },
        [](void *lanes, size_t i, Exact value) { static_cast<T *>(lanes)[i] = T(Between(value)); }};
  });
}

} // namespace

Register emitLibdevice(Emitter &out, typed::LibdeviceOp op, llvm::ArrayRef<Register> operands) {
  // `float_as_int` and its kin keep the bits.
  if (op.getSymbol().contains("_as_") && operands.size() == 1)
    return operands[0];
  Entry entry = lookUp(op.getSymbol());
  if (!entry.function || operands.empty() || operands.size() > Call().values.size())
    refuse(op, "the libdevice function " + op.getSymbol().str());

  std::vector<std::pair<size_t, Codec>> inputs;
  for (auto [place, value] : llvm::zip_equal(operands, op.getInputs()))
    inputs.emplace_back(place.offset, codecOf(laneType(value)));
  DType dtype = laneType(op);
  Register result = out.allocate(operands[0].count, laneBytes(dtype));
  Call blank{{}, 8 * operands[0].laneBytes, 8 * result.laneBytes};
  out.add([=, to = result.offset, count = result.count, output = codecOf(dtype)](Frame &frame) {
    Call call = blank;
    // All the arithmetic is behind function pointers, so none of it moves across these calls.
    std::fesetround(entry.rounding);
    for (size_t i = 0; i < count; ++i) {
      for (size_t k = 0; k < inputs.size(); ++k)
        call.values[k] = inputs[k].second.read(frame.at(inputs[k].first), i);
      output.write(frame.at(to), i, entry.function(call));
    }
    std::fesetround(FE_TONEAREST);
  });
  return narrow(out, result, dtype);
}

} // namespace tilescope::runtime::cpu
