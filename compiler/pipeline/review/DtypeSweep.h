#pragma once

// One launch, typed again for each dtype of its inputs.

#include "compiler/pipeline/Compilation.h"

namespace tilescope::pipeline {

struct SweepChoices {
  /// The arrays that change. If there is none: the first array of floats, or else the first array,
  /// and all that have its dtype.
  std::vector<std::string> varied;
  /// If there is none: fp32, fp16, bf16, both fp8s and the integers.
  std::vector<DType> dtypes;
};

struct DtypeSweep {
  struct Column {
    DType dtype;
    Status status;
    std::vector<frontend::TypedSpan> variables;
    /// Without fixes, and without those that do not depend on a dtype.
    std::vector<Diagnostic> findings;
  };
  std::vector<std::string> varied;
  std::vector<Column> columns;
};

/// Throws an `Error` if the launch's arguments are wrong, or one that is to vary is not an array.
DtypeSweep sweepDtypes(const Compilation &compilation, const SweepChoices &choices);

} // namespace tilescope::pipeline
