#include "views/charts/TimeCharts.h"

#include "views/Wording.h"

namespace tilescope::views {
namespace {

Series mediansOf(const QList<Timed> &timings) {
  Series series{"median"};
  for (const auto &[key, note, result] : timings)
    series.points.append(
        {key, result.median,
         (QStringList{note, durationText(result.median)} + ratesOf(result, {})).join('\n'),
         std::pair(result.p20, result.p80)});
  return series;
}

/// The most TFLOP/s that `gbps` and `tflops` allow, from `low` to `high` FLOP a byte.
Series roof(const QString &name, const QString &tone, double gbps, double tflops, double low,
            double high) {
  Series series{name, Series::Kind::Guide, tone};
  for (double intensity : {low, std::clamp(tflops * 1000 / gbps, low, high), high})
    series.points.append({intensity, std::min(tflops, intensity * gbps / 1000), name});
  return series;
}

} // namespace

QStringList ratesOf(const TimeResult &result, const Device &gpu) {
  QStringList rates;
  if (result.gbps) {
    rates << QString::number(*result.gbps, 'f', *result.gbps < 100 ? 1 : 0) + " GB/s";
    if (gpu.peakGbps > 0)
      rates.last() += QString(", %1% of the peak").arg(qRound(100 * *result.gbps / gpu.peakGbps));
  }
  if (result.tflops)
    rates << QString::number(*result.tflops, 'f', 1) + " TFLOP/s";
  return rates;
}

Chart spreadChart(const TimeResult &result) {
  constexpr int binCount = 40;
  Chart chart{{"µs"}, {.title = "launches", .isWhole = true}};
  QList<double> samples = result.samples;
  if (samples.isEmpty())
    return chart;
  std::ranges::sort(samples);
  // One slow launch would squeeze all the others into a bar, so the last bar takes the tail.
  double low = samples.first();
  double width =
      (std::max(samples[samples.size() * 98 / 100], low * 1.001 + 1e-3) - low) / binCount;
  Series bars{"launches", Series::Kind::Bars};
  for (int bin = 0; bin < binCount; ++bin)
    bars.points.append({low + (bin + 0.5) * width});
  for (double sample : samples)
    ++bars.points[int(std::min<double>((sample - low) / width, binCount - 1))].y;
  for (ChartPoint &bar : bars.points)
    bar.note = QString("%1 at %2").arg(bar.y).arg(durationText(bar.x));
  bars.points.last().note += " or more";
  chart.series << bars;
  return chart;
}

Chart historyChart(const QList<Timed> &history) {
  return {{.title = "timing", .isWhole = true},
          {"median, µs"},
          {mediansOf(history)},
          "Each timing of this launch adds a point."};
}

Chart sweepChart(const QString &size, const QList<Timed> &timings) {
  auto whole = [](double value) { return QString::number(qint64(value)); };
  return {{size, true, true, whole},
          {"median, µs", true},
          {mediansOf(timings)},
          "Sweep times the kernel at each value of a size or a whole-number argument."};
}

Chart rooflineChart(const TimeResult &result, const Device &gpu) {
  Chart chart{{"FLOP / byte", true}, {"TFLOP/s", true}};
  if (gpu.peakGbps <= 0 || gpu.peakTflops <= 0)
    chart.placeholder = "The driver does not give this GPU's peak rates.";
  else if (!result.gbps || *result.gbps <= 0)
    chart.placeholder =
        "The bytes that this kernel moves depend on its data, so it has no place here.";
  if (!chart.placeholder.isEmpty())
    return chart;

  double intensity = result.tflops.value_or(0) * 1000 / *result.gbps;
  double low = intensity > 0 ? std::min(1.0, intensity / 2) : 1;
  double high = std::max(4096.0, intensity * 2);
  if (gpu.peakTensorTflops > 0)
    chart.series << roof("fp16 tensor cores", "type", gpu.peakGbps, gpu.peakTensorTflops, low,
                         high);
  chart.series << roof("fp32", "muted", gpu.peakGbps, gpu.peakTflops, low, high);
  if (intensity > 0)
    chart.series.append({"this kernel",
                         Series::Kind::Line,
                         "link",
                         {{intensity, *result.tflops, ratesOf(result, gpu).join('\n')}}});
  else
    // Only a dot's FLOPs are counted, so any other kernel is somewhere on its bandwidth's line.
    chart.series << roof("this kernel's bandwidth", "link", *result.gbps, gpu.peakTflops, low,
                         std::clamp(gpu.peakTflops * 1000 / *result.gbps, low, high));
  return chart;
}

} // namespace tilescope::views
