#pragma once

#include "tests/diagnosis/Harness.h"

namespace tilescope::test {

/// A kernel of a few statements that mixes narrow dtypes with literals, variables and casts. It
/// loads three arrays and stores two. Triton refuses some.
Source randomKernel(unsigned seed);

} // namespace tilescope::test
