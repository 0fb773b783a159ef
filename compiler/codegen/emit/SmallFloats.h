#pragma once

// Conversions to and from floats narrower than fp32, where LLVM has none of its own.

#include "compiler/codegen/emit/Emitter.h"

namespace tilescope::codegen {

/// One or two elements of the type `from` as elements of the type `to`. Rounding to fp8 saturates.
Registers convertFloats(Emitter &e, const Registers &elements, mlir::Type from, mlir::Type to,
                        bool towardZero = false);

} // namespace tilescope::codegen
