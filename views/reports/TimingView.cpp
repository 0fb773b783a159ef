#include "views/reports/TimingView.h"

#include "views/Wording.h"

#include <QGridLayout>
#include <QPainter>
#include <QStackedLayout>

namespace tilescope::views {

/// How the timed launches are spread, with the median marked.
class Histogram : public QWidget {
public:
  explicit Histogram(const Theme &theme) : theme(theme) {}

  void setResult(const TimeResult &result) {
    samples = result.samples;
    std::ranges::sort(samples);
    median = result.median;
    update();
  }

protected:
  void paintEvent(QPaintEvent *) override {
    if (samples.isEmpty())
      return;
    // One slow launch would squeeze all the others into a bar, so the last bar takes the tail.
    double low = samples.first();
    double high = std::max(samples[samples.size() * 98 / 100], low * 1.001 + 1e-3);
    std::array<int, 40> bins{};
    for (double sample : samples)
      ++bins[std::min(size_t((sample - low) / (high - low) * bins.size()), bins.size() - 1)];

    QPainter painter(this);
    QRectF plot = rect().adjusted(0, 4, 0, -fontMetrics().height() - 4);
    double width = plot.width() / bins.size();
    int tallest = std::ranges::max(bins);
    for (size_t bin = 0; bin < bins.size(); ++bin) {
      double height = plot.height() * bins[bin] / tallest;
      painter.fillRect(QRectF(double(bin) * width, plot.bottom() - height, width - 2, height),
                       theme.tint("link", isEnabled() ? 0.7 : 0.25));
    }
    painter.setPen(theme.color("border"));
    painter.drawLine(plot.bottomLeft(), plot.bottomRight());
    painter.setPen(QPen(theme.color("muted"), 1, Qt::DashLine));
    double x = (median - low) / (high - low) * plot.width();
    painter.drawLine(QPointF(x, plot.top()), QPointF(x, plot.bottom()));
    painter.drawText(rect(), Qt::AlignBottom | Qt::AlignLeft, durationText(low));
    painter.drawText(rect(), Qt::AlignBottom | Qt::AlignRight,
                     (samples.last() > high ? "≥ " : "") + durationText(high));
  }

private:
  const Theme &theme;
  QList<double> samples;
  double median = 0;
};

TimingView::TimingView(const Theme &theme)
    : pages(new QStackedLayout(this)), message(messagePage()), median(plainLabel()),
      details(plainLabel()), source(new StatusLine(theme)), histogram(new Histogram(theme)) {
  QFont large = font();
  large.setPointSizeF(large.pointSizeF() * 2.4);
  median->setFont(large);
  details->setAlignment(Qt::AlignTop);
  for (QLabel *label : {median, details})
    label->setTextInteractionFlags(Qt::TextSelectableByMouse);

  auto *page = new QWidget;
  page->setObjectName("page");
  auto *grid = new QGridLayout(page);
  grid->setContentsMargins(18, 10, 18, 6);
  grid->setHorizontalSpacing(36);
  grid->addWidget(median, 0, 0);
  grid->addWidget(details, 1, 0);
  grid->addWidget(histogram, 0, 1, 2, 1);
  grid->addWidget(source, 2, 0, 1, 2);
  grid->setColumnStretch(1, 1);
  grid->setRowStretch(1, 1);
  pages->addWidget(message);
  pages->addWidget(page);
}

void TimingView::showMessage(const QString &text) {
  message->setText(text);
  pages->setCurrentIndex(0);
}

void TimingView::setResult(const TimeResult &result, const Device &device) {
  if (!result.ok)
    return showMessage("The kernel could not be timed.\n\n" + firstProblem(result.findings));

  QStringList lines{"median of " + QString::number(result.samples.size()) + " launches",
                    durationText(result.p20) + " to " + durationText(result.p80) + " (20% to 80%)"};
  if (result.gbps)
    lines << QString::number(*result.gbps, 'f', *result.gbps < 100 ? 1 : 0) + " GB/s";
  if (result.tflops)
    lines << QString::number(*result.tflops, 'f', 1) + " TFLOP/s";
  median->setText(durationText(result.median));
  details->setText(lines.join('\n'));
  source->set("Code from Tilescope's back end, not Triton's, timed on " + device.name +
              " with L2 flushed between launches.");
  histogram->setResult(result);
  pages->widget(1)->setEnabled(true);
  pages->setCurrentIndex(1);
}

void TimingView::setOutdated() {
  source->set("From before the last change. Time it again to bring it up to date.");
  pages->widget(1)->setEnabled(false);
}

QString TimingView::summary() const {
  if (pages->currentIndex() == 0)
    return message->text();
  return QStringList{median->text(), details->text(), source->text()}.join('\n');
}

} // namespace tilescope::views
