#include "compiler/gpu/analysis/ValueFlow.h"

namespace tilescope::gpu {

namespace scf = mlir::scf;

llvm::SmallVector<Handover> handoversOf(mlir::Operation *op) {
  llvm::SmallVector<Handover> handovers;
  auto add = [&](mlir::ValueRange targets) {
    for (auto [operand, target] : llvm::zip(op->getOpOperands().take_back(targets.size()), targets))
      handovers.push_back({&operand, target});
  };
  mlir::Operation *owner = llvm::isa<scf::YieldOp, scf::ConditionOp>(op) ? op->getParentOp() : op;
  if (auto loop = llvm::dyn_cast<scf::ForOp>(owner)) {
    add(loop.getRegionIterArgs());
    add(loop.getResults());
  } else if (auto loop = llvm::dyn_cast<scf::WhileOp>(owner)) {
    if (llvm::isa<scf::ConditionOp>(op)) {
      add(loop.getAfterArguments());
      add(loop.getResults());
    } else {
      add(loop.getBeforeArguments());
    }
  } else if (llvm::isa<scf::YieldOp>(op)) {
    add(owner->getResults());
  }
  return handovers;
}

void walkSources(mlir::Value value, llvm::function_ref<bool(mlir::Value)> visit) {
  llvm::SetVector<mlir::Value> found;
  found.insert(value);
  for (size_t next = 0; next < found.size(); ++next) {
    mlir::Value current = found[next];
    if (!visit(current))
      continue;
    mlir::Operation *owner = current.getDefiningOp();
    if (!owner)
      owner = current.getParentBlock()->getParentOp();
    if (!llvm::isa<scf::ForOp, scf::WhileOp, scf::IfOp>(owner)) {
      found.insert_range(owner->getOperands());
      continue;
    }
    auto collect = [&](mlir::Operation *op) {
      for (const Handover &handover : handoversOf(op))
        if (handover.target == current)
          found.insert(handover.operand->get());
    };
    collect(owner);
    for (mlir::Region &region : owner->getRegions())
      for (mlir::Block &block : region)
        collect(block.getTerminator());
  }
}

llvm::SmallVector<int> parametersBehind(mlir::Value pointer) {
  mlir::Block *entry = pointer.getParentRegion()->getParentOfType<tt::FuncOp>().getBody();
  llvm::SmallPtrSet<mlir::Value, 16> reached;
  bool fromAnywhere = false;
  walkSources(pointer, [&](mlir::Value value) {
    if (!tt::pointeeTypeOf(value.getType()))
      return false;
    reached.insert(value);
    fromAnywhere |= llvm::isa_and_present<tt::IntToPtrOp, tt::LoadOp>(value.getDefiningOp());
    return true;
  });
  llvm::SmallVector<int> parameters;
  for (mlir::BlockArgument argument : entry->getArguments())
    if (reached.contains(argument) || (fromAnywhere && tt::pointeeTypeOf(argument.getType())))
      parameters.push_back(static_cast<int>(argument.getArgNumber()));
  return parameters;
}

} // namespace tilescope::gpu
