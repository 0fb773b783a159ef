#pragma once

#include "llvm/ADT/STLFunctionalExtras.h"

#include <cstdint>

namespace tilescope::runtime {

/// The cores that this process may use.
int coreCount();

/// Work is split at multiples of this, whatever the number of cores, so results do not vary.
inline constexpr int64_t chunkSize = 1 << 16;

inline int64_t chunkCount(int64_t count) { return (count + chunkSize - 1) / chunkSize; }

/// Calls `work(begin, end)`, which must not throw, for each chunk of [0, count), on all cores.
void forEachChunk(int64_t count, llvm::function_ref<void(int64_t, int64_t)> work);

} // namespace tilescope::runtime
