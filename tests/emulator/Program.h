#pragma once

// One program of the grid: its threads, and the memory that they see.

#include "tests/emulator/Emulator.h"

#include <functional>
#include <ucontext.h>

namespace tilescope::emulator {

class Program;

/// The operands of an instruction in one thread, as bits. Its results replace them.
using Slots = uint64_t *;
inline constexpr int slotCount = 16;

/// The host's version of an instruction. A barrier has neither function.
struct Twin {
  std::function<void(Program &, Slots)> inThread;
  /// Runs once, when all the lanes of a warp have come to it.
  std::function<void(Program &, const std::array<Slots, 32> &)> inWarp;
};

class Program {
public:
  using Entry = void (*)(const uint64_t *arguments);

  Program(int numWarps, int sharedBytes);

  /// Where generated code finds shared memory.
  uint64_t sharedAddress() const { return reinterpret_cast<uint64_t>(shared.data()); }
  void addGlobalRange(uint64_t address, uint64_t bytes) { ranges.emplace_back(address, bytes); }

  void run(Entry entry, const uint64_t *arguments, WarpOrder order);
  /// What generated code calls in place of an instruction.
  static void step(Program *program, const Twin *twin, Slots slots);

  /// These throw a `Fault` for an access that is misaligned, out of bounds, or part of a race.
  std::byte *global(uint64_t address, int bytes) const;
  std::byte *readShared(uint64_t address, int bytes);
  std::byte *writeShared(uint64_t address, int bytes);

  Grid grid{};
  Grid id{};
  int thread = 0;

private:
  struct Fiber {
    ucontext_t context{};
    runtime::Storage stack{1 << 20};
    /// What it waits at; null when it has finished.
    const Twin *waiting = nullptr;
    Slots slots = nullptr;
  };

  /// The last accesses to a byte, and the stretch between barriers in which they were made.
  struct History {
    int writeEpoch = -1;
    int readEpoch = -1;
    int writer = 0;
    /// -1 for more than one thread.
    int reader = 0;
  };

  static void start();
  /// Returns the barrier that it came to, or null if it finished.
  const Twin *runWarp(int warp);
  std::span<History> historyOf(uint64_t address, int bytes);

  std::vector<Fiber> fibers;
  ucontext_t scheduler{};
  std::exception_ptr failure;
  Entry entry = nullptr;
  const uint64_t *arguments = nullptr;
  runtime::Storage shared;
  std::vector<History> histories;
  int epoch = 0;
  std::vector<std::pair<uint64_t, uint64_t>> ranges;
};

} // namespace tilescope::emulator
