#pragma once

#include "tests/gpu/Case.h"

namespace tilescope::test {

/// A kernel of strided and masked loads, changes of shape, reductions, scans, dots, loops and
/// branches. It works on integers, so that every order of summation gives the same result.
Case randomKernel(unsigned seed);

/// A loop of dots, with any dtype, layout in memory, warps and stages.
Case randomProducts(unsigned seed);

} // namespace tilescope::test
