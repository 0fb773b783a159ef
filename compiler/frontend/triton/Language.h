#pragma once

// The modules under `triton.language`, and which names each has.

#include "compiler/frontend/triton/Package.h"

namespace tilescope::frontend::triton {

void installLanguage(World &world, Package &package, Release release);

/// Does not list it among the package's functions.
JitFunction &makeJitFunction(Evaluator &evaluator, Package &package, Function &function);
Value constexprFunction(World &world, std::string name, Native body);

} // namespace tilescope::frontend::triton
