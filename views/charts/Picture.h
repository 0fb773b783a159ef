#pragma once

// An array at a glance. docs/protocol.md says what each field means.

#include "views/Results.h"
#include "views/charts/Chart.h"

namespace tilescope::views {

/// Which numbers of an array are meant.
enum class Aspect { Result, Expected, Difference };

struct Picture {
  int rows = 0;
  int columns = 0;
  /// For each cell, the largest of the elements that it covers, and that element's index.
  QList<float> cells;
  QList<qint64> elements;
  /// The range of the finite elements, and their counts in equal bins.
  double low = 0;
  double high = 0;
  QList<qint64> bins;
  double binsFrom = 0;
  double binsTo = 0;
};

struct ArrayComparison {
  QString array;
  qint64 mismatches = 0;
  /// The index of the element that uses most of its tolerance; -1 if all are equal.
  qint64 worst = -1;
  QString message;
};

struct Comparisons : Outcome {
  QList<ArrayComparison> arrays;
};

/// What the results are to be compared with.
struct Expectation {
  /// An array file for `array`, or else `FILE.py:FUNCTION` for every output.
  QString array;
  QString source;
  std::optional<double> rtol;
  std::optional<double> atol;
};

Chart histogramChart(const Picture &picture);

} // namespace tilescope::views
