#pragma once

#include "compiler/support/SourceFile.h"

#include <map>
#include <optional>

namespace tilescope::pipeline {

/// The text behind spans, wherever they point: an imported file is read when it is first asked for.
class Sources {
public:
  /// For a file whose text is at hand, and may differ from what is on the disk.
  void add(const SourceFile &file);
  /// Null if the span is no place, or its file cannot be read.
  const SourceFile *find(const Span &span) const;

private:
  mutable std::map<std::string_view, std::optional<SourceFile>> files;
};

} // namespace tilescope::pipeline
