#include "compiler/runtime/arrays/Parallel.h"

#include "llvm/Support/Threading.h"

namespace tilescope::runtime {

int coreCount() { return static_cast<int>(llvm::hardware_concurrency().compute_thread_count()); }

void forEachChunk(int64_t count, llvm::function_ref<void(int64_t, int64_t)> work) {
  std::atomic<int64_t> next = 0;
  auto drain = [&] {
    for (int64_t begin = 0; (begin = next.fetch_add(chunkSize)) < count;)
      work(begin, std::min(begin + chunkSize, count));
  };
  std::vector<std::jthread> helpers;
  try {
    for (int64_t left = std::min<int64_t>(coreCount(), chunkCount(count)); left > 1; --left)
      helpers.emplace_back(drain);
  } catch (const std::system_error &) { // NOLINT(bugprone-empty-catch): fewer threads will do
  }
  drain();
}

} // namespace tilescope::runtime
