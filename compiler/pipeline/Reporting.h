#pragma once

#include "compiler/export/Export.h"
#include "compiler/pipeline/Execution.h"

namespace tilescope::pipeline {

/// The HTML report of a launch, with as many stages as compile, and its timing if `gpu` is given.
exporting::Files reportOn(Compilation &compilation, const std::optional<Device> &gpu);

} // namespace tilescope::pipeline
