#pragma once

#include <map>
#include <string>

namespace tilescope::launch {

/// The names of a launch's options. Their values are expressions, and the grid has up to three.
namespace option {
inline constexpr const char *grid = "grid";
inline constexpr const char *numWarps = "num_warps";
inline constexpr const char *numStages = "num_stages";
inline constexpr const char *flops = "flops";
/// A condition that every call of an export must meet.
inline constexpr const char *requirement = "requires";
} // namespace option

/// What one source, the user or a launch file, says about a launch. Values are still text.
struct LaunchSettings {
  using Texts = std::map<std::string, std::string>;

  /// In the syntax of `--arg`.
  Texts arguments;
  Texts sizes;
  Texts options;
  /// Where the paths of array files start; empty for the current folder.
  std::string folder;
  /// What arrays should hold after a run, each as `@FILE`.
  Texts expected;

  friend bool operator==(const LaunchSettings &, const LaunchSettings &) = default;
};

} // namespace tilescope::launch
