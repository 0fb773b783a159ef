#pragma once

// The parts that the `--json` reports share.

#include "app/cli/Reporter.h"
#include "compiler/launch/Resolve.h"

#include "llvm/Support/JSON.h"

namespace tilescope::cli {

/// `file`, `line`, `column`, `end_line` and `end_column`; none of them for no place.
llvm::json::Object placeToJson(const Span &span, const Reporter &reporter);
llvm::json::Array findingsToJson(const std::vector<Diagnostic> &findings, const Reporter &reporter);
/// An entry has a `file` only if that is not the target's own.
llvm::json::Array typesToJson(const std::vector<frontend::TypedSpan> &types,
                              const pipeline::Target &target, const Reporter &reporter);
llvm::json::Array settingsToJson(const std::vector<launch::Setting> &settings);

/// Prints `report` with its format's version.
void printJson(llvm::json::Object report);

} // namespace tilescope::cli
