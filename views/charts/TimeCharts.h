#pragma once

// The charts of the Timing tab.

#include "views/Results.h"
#include "views/charts/Chart.h"

namespace tilescope::views {

/// One timing among several.
struct Timed {
  /// Its number in a history, or the size that it was timed at.
  double key = 0;
  /// What was different about it.
  QString note;
  TimeResult result;
};

Chart spreadChart(const TimeResult &result);
Chart historyChart(const QList<Timed> &history);
Chart sweepChart(const QString &size, const QList<Timed> &timings);
Chart rooflineChart(const TimeResult &result, const Device &gpu);

/// `2510 GB/s`, with its share of the GPU's peak if that is known; then the TFLOP/s.
QStringList ratesOf(const TimeResult &result, const Device &gpu);

} // namespace tilescope::views
