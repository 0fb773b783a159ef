#include "compiler/frontend/triton/LoweringLimits.h"

#include "compiler/dialects/Locations.h"
#include "compiler/support/Diagnostic.h"
#include "compiler/support/Format.h"

namespace tilescope::frontend::triton {
namespace {

using enum DType;

std::optional<std::string> problemWith(typed::CastOp cast, Release release) {
  std::optional<DType> from = typed::dtypeOf(cast.getInput().getType());
  std::optional<DType> to = typed::dtypeOf(cast.getType());
  if (!from || !to)
    return std::nullopt;
  if (isFp8(*to) && cast.getReason() == typed::CastReason::Literal)
    return format("a literal can take the type {0} only if that holds it exactly", nameOf(*to));
  auto reachesFp8 = [](DType dtype) { return dtype != Fp64 && !isFp8(dtype); };
  if ((isFp8(*from) && !reachesFp8(*to)) || (isFp8(*to) && !reachesFp8(*from)) ||
      (from == Fp64 && to == Bf16 && !holds(Rule::DoubleToBf16, release)))
    return format("there is no conversion from {0} to {1}; go by way of fp32", nameOf(*from),
                  nameOf(*to));
  if (cast.getRounding() == typed::Rounding::TowardZero && (from != Fp32 || to == Fp8E4))
    return format("there is no conversion from {0} to {1} that rounds toward zero", nameOf(*from),
                  nameOf(*to));
  return std::nullopt;
}

std::optional<std::string> problemWith(mlir::Operation *op, Release release) {
  if (auto cast = llvm::dyn_cast<typed::CastOp>(op))
    return problemWith(cast, release);
  if (auto histogram = llvm::dyn_cast<typed::HistogramOp>(op);
      histogram && histogram.getInput().getType().getElementTypeBitWidth() != 32)
    return "`tl.histogram` takes integers of 32 bits; cast its input";
  if (auto atomic = llvm::dyn_cast<typed::AtomicOp>(op))
    if (DType dtype = *typed::dtypeOf(atomic.getType());
        bitWidth(dtype) < 32 && dtype != Fp16 && dtype != Bf16)
      return format("there are no atomics on {0} bits", bitWidth(dtype));
  if (auto dot = llvm::dyn_cast<typed::DotOp>(op)) {
    DType operands = *typed::dtypeOf(dot.getA().getType());
    DType result = *typed::dtypeOf(dot.getType());
    if ((operands == Fp16 || isFp8(operands)) && result != Fp16 && result != Fp32)
      return format("`tl.dot` of {0} cannot give {1}; take fp32 and cast it", nameOf(operands),
                    nameOf(result));
  }
  if (!llvm::isa<typed::BinaryOp, typed::CompareOp, typed::FmaOp>(op))
    return std::nullopt;
  DType dtype = *typed::dtypeOf(op->getOperand(0).getType());
  if (!isFp8(dtype))
    return std::nullopt;
  return format(
      "{0} has no arithmetic or comparisons outside `tl.dot`; cast it to a wider type first",
      nameOf(dtype));
}

/// Adds `op` and all that depends on it to `dead`, unless an effect or a region's result does.
bool collectIfDead(mlir::Operation *op, llvm::SetVector<mlir::Operation *> &dead) {
  size_t next = dead.size();
  for (dead.insert(op); next < dead.size(); ++next) {
    if (llvm::isa<typed::YieldOp>(dead[next]) || !mlir::isMemoryEffectFree(dead[next]))
      return false;
    dead.insert_range(dead[next]->getUsers());
  }
  return true;
}

} // namespace

void checkLoweringLimits(typed::KernelOp kernel, Release release) {
  std::optional<Diagnostic> first;
  llvm::SetVector<mlir::Operation *> dead;
  kernel.walk([&](mlir::Operation *op) {
    std::optional<std::string> problem = first ? std::nullopt : problemWith(op, release);
    if (!problem || collectIfDead(op, dead))
      return;
    Origin origin = originOf(op->getLoc());
    first = {Severity::Error, rules::refused, origin.span(), *problem};
    for (size_t i = 1; i < origin.sources.size(); ++i)
      first->notes.push_back({origin.sources[i], "in this call"});
  });
  if (first)
    throw Error(*first);
  for (mlir::Operation *op : dead)
    op->dropAllReferences();
  kernel.walk([&](mlir::Operation *op) {
    if (dead.contains(op))
      op->erase();
  });
}

} // namespace tilescope::frontend::triton
