#pragma once

#include "views/code/CodeView.h"
#include "views/code/IrTokens.h"

namespace tilescope::views {

/// The text of one stage of the compiler, read-only.
class StageView : public CodeView {
  Q_OBJECT

public:
  StageView(const Theme &theme, IrSyntax syntax);

  /// Keeps the scroll position.
  void setStage(const Stage &stage, int version);
  void setDimmed(bool dimmed);
  bool isDimmed() const { return dimmed; }
  /// What the view says while it is empty.
  void setPlaceholder(const QString &text);

  void follow(const QList<Span> &spans, Scroll scroll) override;
  void goToNext(Mark mark);
  /// Scrolls to the first conversion, or else past the header to the first line with a source.
  void revealStart();

protected:
  QList<Span> spansAtCaret() const override;
  void paintEvent(QPaintEvent *event) override;

private:
  void colourUpTo(int position);

  IrSyntax syntax;
  Stage shown;
  QString placeholder;
  bool dimmed = false;
};

} // namespace tilescope::views
