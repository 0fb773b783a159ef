#pragma once

#include "compiler/launch/Launch.h"

namespace tilescope {

/// The length of a guessed array until a dry run of the typed kernel has sized it.
inline constexpr int64_t placeholderLength = 1 << 16;

inline bool awaitsSize(const Argument &argument) {
  const auto *array = std::get_if<ArrayArgument>(&argument.value);
  return argument.origin == ArgumentOrigin::Guess && array && array->sameAs.empty() &&
         array->shape == std::vector{placeholderLength};
}

} // namespace tilescope
