#pragma once

// A comment, a blank line or a change to host code moves a kernel's source and leaves its code as
// it was. The back end's work on the earlier text then serves again, with its links moved.

#include "compiler/pipeline/Compilation.h"

namespace tilescope::pipeline {

/// All that the back end's output depends on, with the places in the source set apart.
struct Fingerprint {
  /// `compilation` has no errors.
  explicit Fingerprint(const Compilation &compilation);

  std::string code;
  /// Each different place, in the order in which `code` first refers to it.
  std::vector<Span> places;
};

/// Moves what the back end said of one kernel to the places of another with the same `code`.
class Relocation {
public:
  Relocation(const Fingerprint &from, const Fingerprint &to);

  Span moved(const Span &span) const;
  /// Also rewrites the `.loc` lines of PTX.
  StageText moved(StageText stage) const;

private:
  std::map<Span, Span> places;
};

} // namespace tilescope::pipeline
