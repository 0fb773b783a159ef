#pragma once

#include "views/code/SourceEditor.h"
#include "views/frame/Pane.h"

namespace tilescope::views {

/// Another file, read-only, below the editor. The kernel that led there stays in view.
class Peek : public QWidget {
  Q_OBJECT

public:
  explicit Peek(const Theme &theme);

  /// `text` is that of the file. Those of `findings` that are in it are marked.
  void showPlace(const Elsewhere &place, const QString &text, const QList<Finding> &findings);

  SourceEditor *view;

signals:
  void editWanted(const tilescope::views::Elsewhere &place);

private:
  PaneHeader *header;
  Elsewhere shown;
};

} // namespace tilescope::views
