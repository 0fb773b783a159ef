#pragma once

#include "compiler/runtime/cpu/Machine.h"

namespace tilescope::runtime::cpu {

/// Runs all of a launch's programs, with checks: on all cores, or else in turn unless they wait.
RunReport runProgram(const Program &program, BoundLaunch &launch, bool inTurn = false);

} // namespace tilescope::runtime::cpu
