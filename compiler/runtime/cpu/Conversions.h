#pragma once

// Steps that change a register's dtype. Each returns its input if no lane would change.

#include "compiler/runtime/cpu/Emitter.h"

namespace tilescope::runtime::cpu {

/// Wraps or rounds lanes that were computed at their full width.
Register narrow(Emitter &out, const Register &lanes, DType dtype);

/// As `typed.cast` does.
Register convert(Emitter &out, const Register &lanes, DType from, DType to,
                 bool towardZero = false);

/// The bits that memory holds, in the low end of each lane, and back.
Register toBits(Emitter &out, const Register &lanes, DType dtype);
Register fromBits(Emitter &out, const Register &bits, DType dtype);

} // namespace tilescope::runtime::cpu
