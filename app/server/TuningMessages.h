#pragma once

// `tilescope/tune` in the shapes of docs/protocol.md.

#include "app/server/Request.h"
#include "compiler/pipeline/tuning/Tuner.h"

namespace tilescope::server {

/// Throws a `RequestError` if the parameters have `ranges`, and it is not an object of strings.
pipeline::Config rangesOf(const json::Object &params);

json::Object trialToJson(const pipeline::TuningTrial &trial);

} // namespace tilescope::server
