#pragma once

// Types a kernel for one launch, as Triton's launcher and compiler do together.

#include "compiler/frontend/ModuleState.h"

namespace tilescope::frontend::triton {

/// Fills `result`, as far as it gets before it throws an `Error`.
void specialize(ModuleState &state, JitFunction &kernel, const Launch &launch,
                const TypingOptions &options, mlir::MLIRContext &context, TypedKernel &result);

} // namespace tilescope::frontend::triton
