#pragma once

#include "compiler/launch/Resolve.h"

#include <gtest/gtest.h>

namespace tilescope::launch {

/// Stands in for the front end: what is missing becomes 64, and a missing grid 7.
inline void guessTheRest(const std::vector<std::string> &parameters, Launch &launch) {
  std::vector<Argument> all;
  for (const std::string &name : parameters) {
    auto given = std::ranges::find(launch.arguments, name, &Argument::name);
    all.push_back(given != launch.arguments.end()
                      ? *given
                      : Argument{name, ScalarArgument{.value = int64_t(64)}});
  }
  launch.arguments = all;
  if (!launch.grid) {
    launch.grid = Grid{7, 1, 1};
    launch.gridOrigin = ArgumentOrigin::Guess;
  }
}

/// A kernel with these parameters, about which nothing has been said yet. Every array file holds
/// a bf16[2, 3].
inline LaunchSources sourcesFor(const std::vector<std::string> &parameters) {
  return {.site = {.name = "default", .kernel = "kernel"},
          .complete = [parameters](Launch &launch) { guessTheRest(parameters, launch); },
          .parameters = parameters,
          .describeFile = [](const std::string &,
                             const std::string &) { return ArrayArgument{DType::Bf16, {2, 3}}; }};
}

inline ArgumentValue integer(int64_t value) { return ScalarArgument{.value = value}; }

} // namespace tilescope::launch
