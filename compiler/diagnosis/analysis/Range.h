#pragma once

// The interval that a value's elements lie in, and arithmetic on such intervals.

#include "compiler/diagnosis/analysis/Numbers.h"

namespace tilescope::diagnosis {

/// What a range rests on.
struct Basis {
  /// One bit for each quantity that varies by itself, such as a program id or a load. Two
  /// quantities may share a bit.
  uint64_t variables = 0;
  /// A program id or a loop's counter.
  bool hasPosition = false;
  /// The contents of an array.
  bool hasData = false;
  /// A scalar argument with a type and no value.
  bool hasUnknown = false;
  /// A guessed scalar argument.
  bool hasGuess = false;
  /// A program id, where the launch gives no grid.
  bool hasOpenGrid = false;

  Basis operator|(const Basis &other) const;
};

struct Range {
  /// Both are included. NaN is not tracked.
  Real low = -infinity;
  Real high = infinity;
  /// Some element does take that value, for some contents of the arrays. An end that is not
  /// reached may be no more than the slack of interval arithmetic.
  bool reachesLow = false;
  bool reachesHigh = false;
  /// No element has a fraction.
  bool isWhole = false;
  Basis basis;

  static Range exactly(Real number);
  /// Integers, with both ends reached.
  static Range between(Real low, Real high, Basis basis);
  /// Every value of the dtype, with neither end known to be reached.
  static Range anyOf(DType dtype, Basis basis = {});

  bool contains(Real number) const { return low <= number && number <= high; }
  Real magnitude() const { return std::max(-low, high); }
  /// Whether converting to the dtype keeps every value as it is.
  bool fits(DType dtype) const;
  /// Whether some element does lie outside the dtype.
  bool leaves(DType dtype) const;
  bool goesNegative() const { return low < 0 && reachesLow; }
  /// `0 to 255`
  std::string spell() const;
};

// These do not wrap.

Range operator-(const Range &a);
Range operator+(const Range &a, const Range &b);
inline Range operator-(const Range &a, const Range &b) { return a + -b; }
Range operator*(const Range &a, const Range &b);
/// Rounds toward zero if `truncates`. The divisor's range must not hold zero.
Range quotient(const Range &a, const Range &b, bool truncates);
/// Has the sign of `a`.
Range remainder(const Range &a, const Range &b);
Range minimum(const Range &a, const Range &b);
inline Range maximum(const Range &a, const Range &b) { return -minimum(-a, -b); }
Range absolute(const Range &a);
Range either(const Range &a, const Range &b);
/// The part of `a` between the bounds; `a` if there is none.
Range within(const Range &a, Real low, Real high);

} // namespace tilescope::diagnosis
