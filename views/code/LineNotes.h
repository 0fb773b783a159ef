#pragma once

// What the editor paints after the end of a line. None of it is ever part of the text.

#include "views/Results.h"
#include "views/theme/Theme.h"

#include <QMap>

class QPainter;

namespace tilescope::views {

struct Chip {
  QString text;
  QString tone;
  /// Worth covering the end of a line that leaves no room for it.
  bool important = true;
};

class LineNotes {
public:
  void setTypes(const Types &types);
  /// Keeps the types of the last good compile, faded, on the lines that are still as they were.
  void fadeTypes();
  void setFindings(const QList<Finding> &findings);

  /// Follows an edit that starts on `line`.
  void edited(int line, bool atLineStart, int linesAdded);

  QList<Chip> chips(int line) const;

private:
  struct Note {
    Chip types;
    QList<Chip> findings;
    bool edited = false;
  };
  QMap<int, Note> notes;
};

/// The width that `chips` take when nothing is left out.
int chipsWidth(const QFontMetrics &metrics, const QList<Chip> &chips);

/// Paints `chips` in `row` from `lineEnd` on. If there is too little room, `mayCover` lets the
/// important ones cover the end of the line.
void paintChips(QPainter &painter, const Theme &theme, QList<Chip> chips, const QRect &row,
                int lineEnd, bool mayCover);

} // namespace tilescope::views
