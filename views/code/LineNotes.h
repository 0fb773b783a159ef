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
  /// `isPartial` says that an error cut the typing short. Lines that it did not reach then keep
  /// their last types, faded, unless they have been edited since.
  void setTypes(const Types &types, bool isPartial = false);
  void setFindings(const QList<Finding> &findings);
  /// They stand in place of the types, and go with the next edit.
  void setMeasures(const QMap<int, Chip> &byLine) { measures = byLine; }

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
  QMap<int, Chip> measures;
};

/// The width that `chips` take when nothing is left out.
int chipsWidth(const QFontMetrics &metrics, const QList<Chip> &chips);

/// Paints `chips` in `row` from `lineEnd` on. If there is too little room, the
/// important ones cover the end of the line, but nothing left of `keepClear`.
void paintChips(QPainter &painter, const Theme &theme, QList<Chip> chips, const QRect &row,
                int lineEnd, int keepClear);

} // namespace tilescope::views
