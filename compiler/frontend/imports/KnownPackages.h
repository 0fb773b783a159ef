#pragma once

// The top-level modules whose files are never read.

#include <string_view>

namespace tilescope::frontend::imports {

/// Part of Python itself, so it is always there.
bool isStandardModule(std::string_view name);
/// A large library that holds no Triton code. Only whether it is installed matters.
bool isUnrelatedLibrary(std::string_view name);

} // namespace tilescope::frontend::imports
