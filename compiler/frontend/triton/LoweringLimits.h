#pragma once

#include "compiler/dialects/typed/Typed.h"
#include "compiler/frontend/triton/Rules.h"

namespace tilescope::frontend::triton {

/// Triton's front end accepts a few operations that its back end then fails on, with no line.
/// Throws an `Error` for the first of them whose result is used, and removes the others.
void checkLoweringLimits(typed::KernelOp kernel, Release release);

} // namespace tilescope::frontend::triton
