#pragma once

#include "compiler/support/Diagnostic.h"
#include "compiler/support/SourceFile.h"

namespace tilescope::pipeline {

/// A source file after some edits of it.
class EditedSource {
public:
  /// `edits` must not overlap. Their new lines get the line end that the file uses.
  EditedSource(const SourceFile &original, std::vector<TextEdit> edits);

  const SourceFile &file() const { return edited; }
  /// Where a position of the original is now. One inside an edit is at that edit's start.
  Position moved(Position position) const;

private:
  std::string apply();

  const SourceFile &original;
  std::vector<TextEdit> edits;
  SourceFile edited;
};

/// Whether the edits are all in `source`, and none overlaps another.
bool canApply(std::vector<TextEdit> edits, const SourceFile &source);

} // namespace tilescope::pipeline
