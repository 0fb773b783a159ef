#pragma once

// Results in the shapes of docs/protocol.md.

#include "app/server/Job.h"

namespace tilescope::server {

json::Array findingsToJson(const std::vector<Diagnostic> &findings, const Document &document);

/// `{status, findings}`, with which the answer to each job starts.
json::Object outcomeToJson(const std::vector<Diagnostic> &findings, const Document &document);

/// `compilation` is null if the file has no kernel.
json::Object analysisToJson(const Choice &choice, const pipeline::Compilation *compilation,
                            const Document &document);

json::Object stageToJson(const char *name, StageText stage, const Document &document);

/// `u16[2048]`, `i32`, or a compile-time value's `constexpr = 156`.
std::string spellType(const frontend::TypedSpan &typed);

/// Adds those of `more` that `findings` does not have yet.
void mergeFindings(std::vector<Diagnostic> &findings, const std::vector<Diagnostic> &more);

} // namespace tilescope::server
