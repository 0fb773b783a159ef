#pragma once

// Results in the shapes of docs/protocol.md.

#include "app/server/Job.h"
#include "compiler/pipeline/review/CompareRules.h"
#include "compiler/pipeline/review/DtypeSweep.h"
#include "compiler/pipeline/review/Review.h"

namespace tilescope::server {

json::Array spanToJson(const Span &span);
std::string absolutePathOf(const Span &span);
/// Where a finding shows in the document: one in an imported helper, at the outermost call.
Span anchorOf(const Diagnostic &finding, const Document &document);

json::Array differencesToJson(const std::vector<pipeline::RuleDifference> &differences,
                              const Document &document);
json::Array findingsToJson(const std::vector<Diagnostic> &findings, const Document &document);

/// Its findings, with their checked fixes.
json::Array reviewToJson(const pipeline::Review &review, const Document &document);
json::Object sweepToJson(const pipeline::DtypeSweep &sweep, const Document &document);

/// `{status, findings}`, with which the answer to each job starts.
json::Object outcomeToJson(const std::vector<Diagnostic> &findings, const Document &document);

/// `compilation` is null if the file has no kernel.
json::Object analysisToJson(const Choice &choice, const pipeline::Compilation *compilation,
                            const Document &document);

json::Object stageToJson(const char *name, StageText stage, const Document &document);

} // namespace tilescope::server
