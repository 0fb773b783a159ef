#pragma once

// A program's shared memory, which notices races. Each method throws a `Fault` for an access that
// is misaligned, out of bounds, or part of one.

#include "compiler/runtime/Array.h"

#include <span>

namespace tilescope::emulator {

class SharedMemory {
public:
  SharedMemory(int bytes, int threads);

  /// Where generated code finds it. As on a GPU, this is a multiple of the swizzle's period.
  uint64_t address() const { return base; }
  void reset();
  void passBarrier() { ++epoch; }

  std::byte *read(int thread, uint64_t address, int bytes);
  std::byte *write(int thread, uint64_t address, int bytes);
  /// Atomics do not race with each other.
  std::byte *update(uint64_t address, int bytes);

  /// From its start to its end, an asynchronous write excludes all other accesses, and an
  /// asynchronous read excludes writes.
  void startWrite(int thread, uint64_t address, int bytes);
  std::byte *finishWrite(int thread, uint64_t address, int bytes);
  /// For wgmma, which sees a thread's writes only once that thread has made a proxy fence.
  std::byte *startRead(uint64_t address, int bytes);
  void finishRead(uint64_t address, int bytes);
  void fence(int thread) { ++fences[thread]; }

private:
  static constexpr int several = -1;

  /// The last accesses to a byte, and the stretch between barriers in which they were made.
  struct History {
    int writeEpoch = -1;
    int readEpoch = -1;
    int writer = 0;
    int reader = 0;
    /// The writer's fences before the write.
    int fences = 0;
    int runningReads = 0;
    bool runningWrite = false;
  };

  std::span<History> historyOf(uint64_t address, int bytes);

  runtime::Storage storage;
  uint64_t base;
  std::vector<History> histories;
  std::vector<int> fences;
  int epoch = 0;
};

} // namespace tilescope::emulator
