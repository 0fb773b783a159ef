#pragma once

// The parts that the `--json` reports share.

#include "app/cli/Reporter.h"
#include "compiler/launch/Resolve.h"

#include "llvm/Support/JSON.h"

namespace tilescope::cli {

llvm::json::Array findingsToJson(const std::vector<Diagnostic> &findings, const Reporter &reporter);
llvm::json::Array settingsToJson(const std::vector<launch::Setting> &settings);

/// Prints `report` with its format's version.
void printJson(llvm::json::Object report);

} // namespace tilescope::cli
