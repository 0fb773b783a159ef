#pragma once

// One element in memory, of a dtype known only at run time.

#include "compiler/launch/Launch.h"

namespace tilescope::runtime {

double toDouble(Number number);

Number readElement(DType dtype, const void *memory);

/// The bits that memory holds for `value`. Floats round to nearest, and fp8 saturates. An integer
/// wraps into a narrower one. A float becomes an integer toward zero, within the dtype's range.
uint64_t elementBits(DType dtype, Number value);
void writeElement(DType dtype, Number value, void *memory);

} // namespace tilescope::runtime
