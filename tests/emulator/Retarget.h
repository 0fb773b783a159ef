#pragma once

#include "tests/emulator/Program.h"

#include <deque>

namespace tilescope::emulator {

inline constexpr const char *hostEntryName = "emulator.entry";

/// Makes the kernel fit to run on the host as a `Program::Entry`. The GPU's instructions become
/// calls of twins, which are kept in `twins`.
void retarget(codegen::LlvmKernel &kernel, Program &program, std::deque<Twin> &twins);

} // namespace tilescope::emulator
