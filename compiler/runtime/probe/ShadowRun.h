#pragma once

// One run of a shadowed kernel, and what was seen at each of its float results.

#include "compiler/runtime/cpu/Translator.h"
#include "compiler/runtime/probe/Shadow.h"
#include "compiler/runtime/probe/ShadowMemory.h"

#include <list>

namespace tilescope::runtime::shadow {

struct Observation {
  struct Occurrences {
    int64_t count = 0;
    /// Of the first: its program's place in launch order, and a number that rises with time.
    std::pair<uint64_t, uint64_t> when{UINT64_MAX, 0};
    Grid program{};
    int64_t element = 0;
    double actual = 0;
    double exact = 0;
  };

  mlir::Operation *subject = nullptr;
  mlir::Value real;
  bool ran = false;
  Distance total;
  Distance own;
  /// For each `ProbeEvent::Kind`.
  std::array<Occurrences, 3> events;
};

class ShadowRun final : private cpu::Instruments {
public:
  using Culprits = llvm::function_ref<bool(const Observation &)>;

  /// With `culprits`, nothing is observed. The shadow then takes on the rounding errors of those
  /// results, and of no others.
  ShadowRun(const ShadowedKernel &kernel, BoundLaunch &launch, const GpuModel &gpu,
            Culprits culprits = nullptr);

  ShadowMemory memory;
  std::list<Observation> observations;
  RunReport report;

private:
  std::optional<cpu::Registers> translate(cpu::Emitter &out, mlir::Operation *op,
                                          const cpu::Registers &operands) override;
  std::vector<int> reductionOrder(mlir::Operation *op) override;

  cpu::Register emitAccess(cpu::Emitter &out, mlir::Operation *op, Marker::Kind kind,
                           const cpu::Registers &operands);
  void emitObservation(cpu::Emitter &out, Observation &observation,
                       const std::vector<cpu::Register> &wide);

  const ShadowedKernel &kernel;
  const GpuModel &gpu;
  Culprits culprits;
  std::mutex mutex;
  std::atomic<uint64_t> clock = 0;
};

/// The most that rounding to the float dtype changes a number, relative to it.
double unitRoundoff(DType dtype);

} // namespace tilescope::runtime::shadow
