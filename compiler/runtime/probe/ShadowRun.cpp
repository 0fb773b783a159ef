#include "compiler/runtime/probe/ShadowRun.h"

#include "compiler/runtime/cpu/Conversions.h"
#include "compiler/runtime/cpu/Interpret.h"
#include "compiler/runtime/probe/TensorCore.h"
#include "compiler/support/FloatSemantics.h"

namespace tilescope::runtime::shadow {
namespace {

using cpu::Frame;
using cpu::Register;
using llvm::APFloat;

/// Tells what went wrong in one operation, from its result and its exact result.
class EventTest {
public:
  EventTest(DType dtype, mlir::Operation *op)
      : ceiling(APFloat::getLargest(semanticsOf(dtype)).convertToDouble()),
        floor(APFloat::getSmallest(semanticsOf(dtype)).convertToDouble()),
        slack(1 + unitRoundoff(dtype)) {
    auto math = llvm::dyn_cast<typed::MathOp>(op);
    isPower =
        math && (math.getKind() == typed::MathKind::Exp || math.getKind() == typed::MathKind::Exp2);
  }

  /// `anyOperand` says whether one of the operands behind this element passes a test.
  template <typename Search>
  std::optional<ProbeEvent::Kind> operator()(double actual, double exact, Search anyOperand) const {
    if (std::abs(actual) < ceiling && actual != 0)
      return std::nullopt;
    auto isNotFinite = [](double x) { return !std::isfinite(x); };
    if (std::isnan(actual))
      return anyOperand([](double x) { return std::isnan(x); })
                 ? std::nullopt
                 : std::optional(ProbeEvent::Kind::Nan);
    if (actual == 0)
      return exact != 0 && std::abs(exact) < floor ? std::optional(ProbeEvent::Kind::Flush)
                                                   : std::nullopt;
    // fp8 stops at its largest number, and a power can be too large for fp64 as well.
    bool overflows = std::isfinite(exact) ? std::isinf(actual) || std::abs(exact) > ceiling * slack
                                          : isPower && !anyOperand(isNotFinite);
    return overflows ? std::optional(ProbeEvent::Kind::Overflow) : std::nullopt;
  }

private:
  double ceiling;
  double floor;
  double slack;
  bool isPower = false;
};

} // namespace

double unitRoundoff(DType dtype) {
  return std::ldexp(1.0, -int(APFloat::semanticsPrecision(semanticsOf(dtype))));
}

ShadowRun::ShadowRun(const ShadowedKernel &kernel, BoundLaunch &launch, const GpuModel &gpu,
                     Culprits culprits)
    : memory(kernel.op.get(), launch), kernel(kernel), gpu(gpu), culprits(culprits) {
  // An atomic and its shadow are two steps, so programs that use them take turns.
  bool adds = llvm::any_of(
      kernel.markers, [](const auto &entry) { return entry.second.kind == Marker::Kind::Add; });
  report = cpu::runProgram(cpu::translate(kernel.op.get(), nullptr, this), launch, adds);
}

std::vector<int> ShadowRun::reductionOrder(mlir::Operation *op) {
  return gpu.reductionOrder ? gpu.reductionOrder(op) : std::vector<int>();
}

std::optional<cpu::Registers> ShadowRun::translate(cpu::Emitter &out, mlir::Operation *op,
                                                   const cpu::Registers &operands) {
  if (auto dot = llvm::dyn_cast<typed::DotOp>(op))
    if (std::optional<Register> result = emitTensorCoreDot(out, dot, operands, gpu))
      return cpu::Registers{*result};
  const auto *found = kernel.markers.find(op);
  if (found == kernel.markers.end())
    return std::nullopt;
  if (found->second.kind != Marker::Kind::Observe)
    return cpu::Registers{emitAccess(out, op, found->second.kind, operands)};

  Observation &observation = observations.emplace_back(found->second.subject, op->getOperand(0));
  if (culprits && !culprits(observation))
    return cpu::Registers{operands[1]};
  std::vector<Register> wide;
  for (auto [value, lanes] : llvm::zip_equal(op->getOperands(), operands))
    wide.push_back(cpu::convert(out, lanes, cpu::laneType(value), DType::Fp64));
  if (!culprits) {
    emitObservation(out, observation, wide);
    return cpu::Registers{operands[1]};
  }
  cpu::Loop inject =
      cpu::loopOf<double, double, double>([](double real, double shadow, double local) {
        return real == local || !std::isfinite(local) ? shadow : shadow + (real - local);
      });
  return cpu::Registers{out.map(inject, 8, llvm::ArrayRef(wide).take_front(3))};
}

Register ShadowRun::emitAccess(cpu::Emitter &out, mlir::Operation *op, Marker::Kind kind,
                               const cpu::Registers &operands) {
  size_t count = operands[1].count;
  Register mask = operands.size() > 2 ? operands[2] : out.fill(1, count, 4);
  Register result = out.gather({operands[1], {1}}, int64_t(count));
  out.add([this, kind, count, dtype = *typed::pointeeOf(op->getOperand(0).getType()),
           addresses = operands[0].offset, mask = mask.offset, to = result.offset](Frame &frame) {
    auto *values = frame.at<double>(to);
    constexpr auto relaxed = std::memory_order_relaxed;
    memory.forEach({0, dtype, count, frame.at<uint64_t>(addresses), frame.at<uint32_t>(mask)},
                   [&](size_t i, std::atomic_ref<double> element) {
                     if (kind == Marker::Kind::Load)
                       values[i] = element.load(relaxed);
                     else if (kind == Marker::Kind::Store)
                       element.store(values[i], relaxed);
                     else if (!std::isnan(values[i]))
                       values[i] = element += values[i];
                   });
  });
  return result;
}

void ShadowRun::emitObservation(cpu::Emitter &out, Observation &observation,
                                const std::vector<Register> &wide) {
  std::vector<std::pair<size_t, size_t>> places;
  for (const Register &lanes : wide)
    places.emplace_back(lanes.offset, lanes.count);
  bool isElementwise =
      !llvm::isa<typed::ReduceOp, typed::ScanOp, typed::DotOp>(observation.subject);
  out.add([this, &observation, places, isElementwise,
           test = EventTest(cpu::laneType(observation.real), observation.subject)](Frame &frame) {
    auto lanes = [&](size_t operand) { return frame.at<double>(places[operand].first); };
    Observation seen;
    for (size_t i = 0; i < places[0].second; ++i) {
      double real = lanes(0)[i], local = lanes(2)[i];
      seen.total.add(real, lanes(1)[i]);
      seen.own.add(real, local);
      auto anyOperand = [&](auto passes) {
        for (size_t k = 3; k < places.size(); ++k)
          if (isElementwise ? passes(lanes(k)[i])
                            : std::any_of(lanes(k), lanes(k) + places[k].second, passes))
            return true;
        return false;
      };
      std::optional<ProbeEvent::Kind> kind = test(real, local, anyOperand);
      if (kind && seen.events[size_t(*kind)].count++ == 0) {
        auto [x, y, z] = frame.id;
        seen.events[size_t(*kind)] = {
            1,        {x + frame.grid[0] * (y + frame.grid[1] * z), clock++},
            frame.id, int64_t(i),
            real,     local};
      }
    }
    std::scoped_lock lock(mutex);
    observation.ran = true;
    observation.total.add(seen.total);
    observation.own.add(seen.own);
    for (auto [all, more] : llvm::zip(observation.events, seen.events)) {
      int64_t count = all.count + more.count;
      all = more.when < all.when ? more : all;
      all.count = count;
    }
  });
}

} // namespace tilescope::runtime::shadow
