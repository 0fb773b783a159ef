#include "views/Linking.h"

#include <algorithm>

namespace tilescope::views {
namespace {

template <typename Predicate>
QList<int> linesWhere(const QList<StageLink> &links, const Predicate &predicate) {
  QList<int> lines;
  for (const StageLink &link : links)
    if (std::ranges::any_of(link.spans, predicate))
      lines << link.line;
  return lines;
}

Span smallestAround(const QList<StageLink> &links, const Span &focus) {
  Span smallest;
  for (const StageLink &link : links)
    for (const Span &span : link.spans)
      if (span.contains(focus) && (!smallest.valid() || smallest.contains(span)))
        smallest = span;
  return smallest;
}

bool isWholeKernel(const QList<StageLink> &links, const Span &span) {
  return std::ranges::all_of(links, [&](const StageLink &link) {
    return link.spans.isEmpty() || span.contains(link.spans.last());
  });
}

} // namespace

LinkedLines linkedLines(const QList<StageLink> &links, const Span &focus) {
  if (!focus.valid())
    return {};
  QList<int> sameLines = linesWhere(links, [&](const Span &span) {
    return focus.begin.line <= span.begin.line && span.begin.line <= focus.end.line;
  });

  LinkedLines lines;
  lines.exact = linesWhere(links, [&](const Span &span) { return span == focus; });
  QList<int> inside = linesWhere(links, [&](const Span &span) { return focus.contains(span); });
  if (lines.exact.isEmpty())
    lines.exact = inside;
  if (lines.exact.isEmpty()) {
    // A loop surrounds every line of its body, and says less about one than the line itself does.
    Span around = smallestAround(links, focus);
    bool isClose = around.begin.line == focus.begin.line ||
                   (around.valid() && sameLines.isEmpty() && !isWholeKernel(links, around));
    lines.exact =
        isClose ? linesWhere(links, [&](const Span &span) { return span == around; }) : sameLines;
  }
  std::ranges::set_difference(sameLines, lines.exact, std::back_inserter(lines.nearby));
  return lines;
}

} // namespace tilescope::views
