#include "compiler/gpu/analysis/Strides.h"

#include "compiler/dialects/ttng/Ttng.h"
#include "compiler/gpu/analysis/StrideRules.h"

namespace tilescope::gpu {

namespace scf = mlir::scf;

Term Term::exactly(int64_t value) {
  return {std::min(std::countr_zero(static_cast<uint64_t>(value)), maxZeros), value};
}

Index Strides::constantBits() const {
  Index bits = 0;
  for (auto [position, term] : llvm::enumerate(steps))
    if (term.isZero())
      bits |= Index(1) << position;
  return bits;
}

int Strides::zeros(Index except) const {
  int least = first.zeros;
  for (auto [position, term] : llvm::enumerate(steps))
    if (!(except >> position & 1))
      least = std::min(least, term.zeros);
  return least;
}

StrideAnalysis::StrideAnalysis(tt::FuncOp function) {
  for (auto [argument, factor] :
       llvm::zip(function.getBody()->getArguments(), function.getDivisibility()))
    facts[argument] = {Term::multiple(log2Of(factor))};
  visit(*function.getBody());
}

bool StrideAnalysis::flow(mlir::ValueRange sources, mlir::ValueRange targets) {
  bool changed = false;
  for (auto [source, target] : llvm::zip(sources, targets)) {
    Strides incoming = of(source);
    auto [entry, isNew] = facts.try_emplace(target, incoming);
    Strides merged = either(entry->second, incoming);
    changed |= isNew || merged != entry->second;
    entry->second = std::move(merged);
  }
  return changed;
}

void StrideAnalysis::visit(mlir::Block &block) {
  for (mlir::Operation &op : block.without_terminator())
    visit(&op);
}

void StrideAnalysis::visit(mlir::Operation *op) {
  if (auto loop = llvm::dyn_cast<scf::ForOp>(op)) {
    const Strides &lower = of(loop.getLowerBound());
    Strides counter{
        Term::multiple(std::min(lower.zeros(), of(loop.getStep()).zeros())), {}, lower.nonNegative};
    facts[loop.getInductionVar()] = counter;
    flow(loop.getInitArgs(), loop.getRegionIterArgs());
    do
      visit(*loop.getBody());
    while (flow(loop.getYieldedValues(), loop.getRegionIterArgs()));
    flow(loop.getRegionIterArgs(), loop.getResults());
  } else if (auto loop = llvm::dyn_cast<scf::WhileOp>(op)) {
    flow(loop.getInits(), loop.getBeforeArguments());
    do {
      visit(*loop.getBeforeBody());
      flow(loop.getConditionOp().getArgs(), loop.getAfterArguments());
      visit(*loop.getAfterBody());
    } while (flow(loop.getYieldedValues(), loop.getBeforeArguments()));
    flow(loop.getConditionOp().getArgs(), loop.getResults());
  } else if (llvm::isa<scf::IfOp>(op)) {
    for (mlir::Region &region : op->getRegions())
      for (mlir::Block &block : region) {
        visit(block);
        flow(block.getTerminator()->getOperands(), op->getResults());
      }
  } else if (op->getNumRegions() > 0 || llvm::isa<tt::InlineAsmOp, ttng::WarpGroupDotWaitOp>(op)) {
    for (mlir::Region &region : op->getRegions()) {
      for (mlir::Value argument : region.getArguments())
        facts[argument] = unknownStrides(argument.getType());
      visit(region.front());
    }
    for (mlir::Value result : op->getResults())
      facts[result] = unknownStrides(result.getType());
  } else if (op->getNumResults() > 0) {
    Strides strides = stridesOfResult(
        op, llvm::map_to_vector(op->getOperands(), [&](mlir::Value value) { return &of(value); }));
    for (mlir::Value result : op->getResults())
      facts[result] = strides;
  }
}

} // namespace tilescope::gpu
