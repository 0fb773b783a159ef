#pragma once

#include "views/code/AssistedEditor.h"
#include "views/code/LineNotes.h"

namespace tilescope::views {

/// The editor, with what the compiler has found painted over it.
class SourceEditor : public AssistedEditor {
  Q_OBJECT

public:
  explicit SourceEditor(const Theme &theme);

  /// `types` and `findings` are about the text as it is now.
  void setTypes(const Types &types, bool isPartial = false);
  void setFindings(const QList<Finding> &findings);
  /// Paints a figure after each of these lines, in place of its types, until the next edit.
  void setMeasures(const QMap<int, Chip> &byLine);

  void follow(const QList<Span> &spans, Scroll scroll) override;
  /// Puts the caret at the start of `span`.
  void goTo(const Span &span);
  /// Scrolls so that as much of `span` as fits is in view.
  void revealSpan(const Span &span) { reveal(span.begin.line, span.end.line); }
  bool isAtStart() const { return firstVisibleLine() == 0 && send(SCI_GETCURRENTPOS) == 0; }

  QList<Span> spansAtCaret() const override;
  QList<Chip> chipsAfter(int line) const { return notes.chips(line); }

signals:
  /// The text has changed, and has a new `version`.
  void edited();

protected:
  void paintEvent(QPaintEvent *event) override;
  QString hoverText(const QPoint &point) const override;

private:
  void textModified(int position, int kind, int linesAdded);
  void underline(const Finding &finding);
  Place placeOf(int position) const;

  LineNotes notes;
  /// For hovering. An edit empties them, since it moves the text from under their spans.
  QList<TypedSpan> typedSpans;
  QList<Finding> shownFindings;
};

} // namespace tilescope::views
