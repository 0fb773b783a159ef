#pragma once

#include "llvm/Support/FormatVariadic.h"

#include <string>

namespace tilescope {

/// `llvm::formatv` as a string: `format("{0} of {1}", part, whole)`.
template <typename... Values>
std::string format(const char *pattern, Values &&...values) {
  return llvm::formatv(pattern, std::forward<Values>(values)...).str();
}

} // namespace tilescope
