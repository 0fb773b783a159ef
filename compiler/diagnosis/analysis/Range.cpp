#include "compiler/diagnosis/analysis/Range.h"

namespace tilescope::diagnosis {
namespace {

/// The range of a function that is monotonic in each operand, and so extreme at a corner.
template <typename Function>
Range atCorners(const Range &a, const Range &b, Function function) {
  Range result{infinity, -infinity, false, false, a.isWhole && b.isWhole, a.basis | b.basis};
  bool areIndependent = (a.basis.variables & b.basis.variables) == 0;
  for (auto [x, reachesX] : {std::pair(a.low, a.reachesLow), {a.high, a.reachesHigh}})
    for (auto [y, reachesY] : {std::pair(b.low, b.reachesLow), {b.high, b.reachesHigh}}) {
      Real value = function(x, y);
      if (std::isnan(value))
        continue;
      bool isReached = areIndependent && reachesX && reachesY;
      if (value <= result.low)
        result.reachesLow = isReached || (value == result.low && result.reachesLow);
      if (value >= result.high)
        result.reachesHigh = isReached || (value == result.high && result.reachesHigh);
      result.low = std::min(result.low, value);
      result.high = std::max(result.high, value);
    }
  return result.low <= result.high ? result : Range{.basis = result.basis};
}

} // namespace

Basis Basis::operator|(const Basis &other) const {
  return {variables | other.variables, hasPosition || other.hasPosition,
          hasData || other.hasData,    hasUnknown || other.hasUnknown,
          hasGuess || other.hasGuess,  hasOpenGrid || other.hasOpenGrid};
}

Range Range::exactly(Real number) {
  return std::isnan(number) ? Range()
                            : Range{number, number, true, true, number == std::trunc(number)};
}

Range Range::between(Real low, Real high, Basis basis) {
  return {low, high, true, true, true, basis};
}

Range Range::anyOf(DType dtype, Basis basis) {
  if (isFloat(dtype))
    return {.basis = basis};
  return {lowestOf(dtype), highestOf(dtype), false, false, true, basis};
}

bool Range::fits(DType dtype) const {
  if (low == high)
    return holds(dtype, low);
  if (isFloat(dtype))
    return isWhole && magnitude() <= lastExactInteger(dtype);
  return isWhole && lowestOf(dtype) <= low && high <= highestOf(dtype);
}

bool Range::leaves(DType dtype) const {
  return (reachesLow && low < lowestOf(dtype)) || (reachesHigh && high > highestOf(dtype));
}

std::string Range::spell() const {
  // Adding zero turns -0 into 0.
  return low == high ? spellNumber(low + 0) : spellNumber(low + 0) + " to " + spellNumber(high + 0);
}

Range operator-(const Range &a) {
  return {-a.high, -a.low, a.reachesHigh, a.reachesLow, a.isWhole, a.basis};
}

Range operator+(const Range &a, const Range &b) { return atCorners(a, b, std::plus()); }

Range operator*(const Range &a, const Range &b) {
  return atCorners(a, b, [](Real x, Real y) { return x == 0 || y == 0 ? 0 : x * y; });
}

Range quotient(const Range &a, const Range &b, bool truncates) {
  // The remainder is exact, where a rounded quotient could land on the next integer.
  Range result = atCorners(
      a, b, [&](Real x, Real y) { return truncates ? (x - std::fmod(x, y)) / y : x / y; });
  result.isWhole = truncates;
  return result;
}

Range remainder(const Range &a, const Range &b) {
  bool isWhole = a.isWhole && b.isWhole;
  Real bound = std::max<Real>(b.magnitude() - (isWhole ? 1 : 0), 0);
  if (b.low > a.magnitude())
    return a;
  bool isFixed = b.low == b.high;
  Range result{std::clamp<Real>(a.low, -bound, 0), std::clamp<Real>(a.high, 0, bound)};
  result.reachesLow = a.reachesLow && (a.low == 0 || (a.low < 0 && isFixed));
  result.reachesHigh = a.reachesHigh && isFixed;
  result.isWhole = isWhole;
  result.basis = a.basis | b.basis;
  return result;
}

Range minimum(const Range &a, const Range &b) {
  Range result = atCorners(a, b, [](Real x, Real y) { return std::min(x, y); });
  result.reachesLow = a.low < b.low ? a.reachesLow : b.reachesLow;
  return result;
}

Range absolute(const Range &a) {
  if (a.low >= 0 || a.high <= 0)
    return a.low >= 0 ? a : -a;
  return either(within(a, 0, infinity), within(-a, 0, infinity));
}

Range either(const Range &a, const Range &b) {
  return {std::min(a.low, b.low),
          std::max(a.high, b.high),
          a.low < b.low ? a.reachesLow : b.reachesLow,
          a.high > b.high ? a.reachesHigh : b.reachesHigh,
          a.isWhole && b.isWhole,
          a.basis | b.basis};
}

Range within(const Range &a, Real low, Real high) {
  Range result = a;
  result.low = std::max(a.low, low);
  result.high = std::min(a.high, high);
  return result.low <= result.high ? result : a;
}

} // namespace tilescope::diagnosis
