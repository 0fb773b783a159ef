#pragma once

#include "views/code/CodeView.h"

namespace tilescope::views {

/// Plain editing of Python: colours, indentation, comments and replacing.
class PythonEditor : public CodeView {
  Q_OBJECT

public:
  /// Starts a new document, with no undo history. New lines end as most of its lines do.
  void load(const QString &text);
  /// The whole text. QScintilla's own `text` stops at a NUL that has been pasted in.
  QString contents() const;

  /// Replaces the selection, if it is a match.
  void replaceMatch(const Query &query, const QString &replacement);
  /// Is one undo step.
  void replaceAll(const Query &query, const QString &replacement);
  void toggleComment();

protected:
  explicit PythonEditor(const Theme &theme);

  void keyPressEvent(QKeyEvent *event) override;

private:
  void restyle();
  void replaceRange(int begin, int end, const QString &replacement);
  void breakLine();
};

} // namespace tilescope::views
