#pragma once

// Panes are linked through the source: a click gives a span, and each pane marks what came from it.

#include "views/Results.h"

namespace tilescope::views {

/// Lines of a stage, in order.
struct LinkedLines {
  /// Made from the expression itself.
  QList<int> exact;
  /// Made from the rest of its source lines.
  QList<int> nearby;
};

/// The lines made from within `focus`. If there are none, as for a name or a folded constant, those
/// of the smallest expression around it, or of its source line.
LinkedLines linkedLines(const QList<StageLink> &links, const Span &focus);

enum class Scroll { No, Yes };

class LinkedView {
public:
  virtual ~LinkedView() = default;

  /// Marks what belongs to `spans`: an expression, then the calls that led to it. None clears.
  virtual void follow(const QList<Span> &spans, Scroll scroll) = 0;

  /// The version of the text that the view's spans are about. Only equal versions can be linked.
  int version() const { return shownVersion; }

protected:
  int shownVersion = 0;
};

} // namespace tilescope::views
