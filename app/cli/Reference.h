#pragma once

#include "compiler/runtime/Device.h"

namespace tilescope::cli {

using NamedArrays = std::vector<std::pair<std::string, runtime::Array>>;

/// A function of the user's that works out what a kernel should give. This is the only place where
/// the user's Python runs, and only `--reference` leads here. Methods throw `Error`.
class Reference {
public:
  /// `place` is `FILE.py:FUNCTION`.
  explicit Reference(const std::string &place);

  /// What the function makes of `inputs`. `outputs` names the arrays that the kernel writes.
  NamedArrays call(const Launch &launch, const runtime::BoundLaunch &inputs,
                   const std::vector<std::string> &outputs) const;

private:
  std::string file;
  std::string function;
  std::string python;
};

} // namespace tilescope::cli
