#pragma once

// A chart as plain data.

#include <QList>
#include <QString>

#include <functional>
#include <optional>

namespace tilescope::views {

struct Axis {
  /// With its unit, as the heading of a column of figures.
  QString title;
  bool isLogarithmic = false;
  /// Only whole numbers get a tick.
  bool isWhole = false;
  std::function<QString(double)> spell = [](double value) {
    return QString::number(value, 'g', 7);
  };
};

struct ChartPoint {
  double x = 0;
  double y = 0;
  /// What hovering says.
  QString note;
  /// The spread of `y`.
  std::optional<std::pair<double, double>> range;
};

struct Series {
  /// Bars stand side by side, each around its `x`. A guide is a line without its points.
  enum class Kind { Bars, Line, Guide };

  QString name;
  Kind kind = Kind::Line;
  QString tone = "link";
  QList<ChartPoint> points;
};

struct Chart {
  Axis x;
  Axis y;
  QList<Series> series;
  /// What stands in the place of a chart with no points.
  QString placeholder;

  bool isEmpty() const;
  QString toCsv() const;
};

/// Round values from `low` to `high`, about `count` of them.
QList<double> ticksBetween(double low, double high, const Axis &axis, int count);

} // namespace tilescope::views
