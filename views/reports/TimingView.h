#pragma once

#include "views/Results.h"
#include "views/frame/Controls.h"

class QStackedLayout;

namespace tilescope::views {

class Histogram;

/// A kernel's time on a GPU, or why there is none.
class TimingView : public QWidget {
  Q_OBJECT

public:
  explicit TimingView(const Theme &theme);

  void showMessage(const QString &text);
  void setResult(const TimeResult &result, const Device &device);
  /// The kernel or its arguments have changed since it was timed.
  void setOutdated();

  /// All the text that is in view.
  QString summary() const;

private:
  QStackedLayout *pages;
  QLabel *message;
  QLabel *median;
  QLabel *details;
  StatusLine *source;
  Histogram *histogram;
};

} // namespace tilescope::views
