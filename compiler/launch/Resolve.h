#pragma once

// From all that is said about a launch to one `Launch`. Each argument comes from the strongest
// source that has it, and expressions may name arguments from any source.

#include "compiler/launch/Launch.h"
#include "compiler/launch/LaunchSettings.h"
#include "compiler/support/Diagnostic.h"

#include <functional>

namespace tilescope::launch {

/// From the strongest to the weakest.
struct LaunchSources {
  LaunchSettings user;
  LaunchSettings saved;
  /// The launch site, or a launch with only its name and its kernel's.
  Launch site;
  /// Adds what a launch lacks, from declarations and guesses.
  std::function<void(Launch &)> complete;

  std::vector<std::string> parameters;
  /// The dtype and the shape of the array in a file.
  std::function<ArrayArgument(const std::string &path, const std::string &key)> describeFile;
};

/// A row of the Arguments table.
struct Setting {
  std::string name;
  /// As it was written, or else as it could be written.
  std::string text;
  ArgumentOrigin origin = ArgumentOrigin::Guess;
  /// Why the text is wrong, if it is.
  std::string error;
};

struct ResolvedLaunch {
  /// Complete, but not what was asked for if `problems` holds an error.
  Launch launch;
  /// In the order of the parameters.
  std::vector<Setting> arguments;
  /// The grid, the warps and the stages.
  std::vector<Setting> options;
  std::vector<Diagnostic> problems;
  /// The named sizes, by name.
  std::vector<Setting> sizes;
};

/// Wrong text is reported in the result, and hides no other setting.
ResolvedLaunch resolve(const LaunchSources &sources);

/// Brings the text of each guess up to date, after `resolved.launch` has been changed.
void respellGuesses(ResolvedLaunch &resolved);

/// `user`, `launch-file`, `launch-site`, `declaration` or `guess`.
const char *nameOf(ArgumentOrigin origin);

} // namespace tilescope::launch
