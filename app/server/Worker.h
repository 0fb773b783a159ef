#pragma once

#include "llvm/Support/ThreadPool.h"

namespace tilescope::server {

/// One thread that does what it is given, in order. The work must not throw.
class Worker {
public:
  /// `name` is the thread's, by which profilers and benchmarks tell it from the others.
  explicit Worker(const char *name) {
    post([name] { llvm::set_thread_name(name); });
  }

  void post(std::function<void()> work) { pool.async(std::move(work)); }

private:
  llvm::StdThreadPool pool{llvm::hardware_concurrency(1)};
};

} // namespace tilescope::server
