#pragma once

#include "llvm/Support/ThreadPool.h"

namespace tilescope::server {

/// One thread that does what it is given, in order. The work must not throw.
class Worker {
public:
  void post(std::function<void()> work) { pool.async(std::move(work)); }

private:
  llvm::StdThreadPool pool{llvm::hardware_concurrency(1)};
};

} // namespace tilescope::server
