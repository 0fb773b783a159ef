#pragma once

// Runs only the part of a kernel that decides which elements it touches. No array is made: a
// loaded index gets the value that its array's fill would give it.

#include "compiler/runtime/cpu/Machine.h"
#include "compiler/runtime/fit/IndexSet.h"

#include <map>

namespace mlir {
class Operation;
} // namespace mlir

namespace tilescope::runtime::fit {

/// What some programs do to each of the kernel's parameters.
struct Footprint {
  struct Part {
    IndexSet touched;
    IndexSet stored;
    IndexSet updated;
    int64_t lowest = INT64_MAX;
  };

  void add(const Footprint &other);

  std::vector<Part> parts;
  bool loads = false;
  bool writes = false;
  /// The lanes of its accesses, masked or not, as a measure of time.
  int64_t cost = 0;
};

class DryRun final : private cpu::Host {
public:
  /// `arguments` has the launch's argument for each of the kernel's parameters, and `bits` the
  /// value of each scalar. Throws an `Error` for a kernel that the interpreter cannot run.
  DryRun(mlir::Operation *kernel, std::vector<const Argument *> arguments,
         const std::vector<uint64_t> &bits, int64_t maxProgramCost);

  /// Nothing if the program takes too long.
  std::optional<Footprint> trace(Grid id, Grid grid);

private:
  void load(const cpu::Access &access, void *lanes) override;
  void store(const cpu::Access &access, const void *lanes) override;
  void update(const cpu::Access &access, cpu::Update update, void *oldLanes) override;
  void stillLooping() override;

  void record(const cpu::Access &access, IndexSet Footprint::Part::*written, void *lanes);
  uint64_t contentsOf(size_t parameter, int64_t index);
  void spend(int64_t cost);

  std::vector<const Argument *> arguments;
  int64_t maxProgramCost;
  cpu::Program program;
  cpu::Frame frame;
  std::map<size_t, Array> files;
  Footprint current;
};

} // namespace tilescope::runtime::fit
