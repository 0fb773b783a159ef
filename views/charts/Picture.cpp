#include "views/charts/Picture.h"

#include "views/Wording.h"

namespace tilescope::views {

Chart histogramChart(const Picture &picture) {
  Series bars{"elements", Series::Kind::Bars};
  double width = (picture.binsTo - picture.binsFrom) / double(picture.bins.size());
  for (qsizetype bin = 0; bin < picture.bins.size(); ++bin) {
    double start = picture.binsFrom + double(bin) * width;
    bars.points.append({start + width / 2, double(picture.bins[bin]),
                        QString("%1 from %2 to %3")
                            .arg(counted(picture.bins[bin], "element"))
                            .arg(start, 0, 'g', 4)
                            .arg(start + width, 0, 'g', 4)});
  }
  return {{"value"},
          {.title = "elements", .isWhole = true},
          {bars},
          picture.cells.isEmpty() ? "" : "No element is finite."};
}

} // namespace tilescope::views
