#pragma once

// Settings as a launch file holds them, to and from their text on the command line. The readers
// throw an `Error` that says what is wrong.

#include "compiler/launch/JsonTree.h"

namespace tilescope::launch {

/// In `args` a string is the text of `--arg`. In `constants` it is a Python string.
enum class Section { Args, Constants };

std::string argumentFromJson(const JsonTree &json, Section section);
/// Keeps the keys of `earlier`, which may be null, that this version does not know.
JsonTree argumentToJson(const std::string &text, Section section, const JsonTree *earlier);

/// An expression is a number, a boolean or a string.
std::string expressionFromJson(const JsonTree &json);
JsonTree expressionToJson(const std::string &text);
std::vector<std::string> expressionsFromJson(const JsonTree &json);
JsonTree expressionsToJson(const std::vector<std::string> &texts);

/// The member `key`, which must be a string; empty if it is absent.
std::string stringAt(const JsonTree &object, std::string_view key);

} // namespace tilescope::launch
