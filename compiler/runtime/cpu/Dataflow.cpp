#include "compiler/runtime/cpu/Dataflow.h"

#include "compiler/dialects/Locations.h"

namespace tilescope::runtime::cpu {
namespace {

mlir::OperandRange yielded(mlir::Region &region) {
  return region.front().getTerminator()->getOperands();
}

mlir::Operation *ownerOf(mlir::Value value) {
  mlir::Operation *op = value.getDefiningOp();
  return op ? op : value.getParentBlock()->getParentOp();
}

/// The values that `value` is computed from or handed on from, one step back.
llvm::SmallVector<mlir::Value> sourcesOf(mlir::Value value) {
  auto argument = llvm::dyn_cast<mlir::BlockArgument>(value);
  unsigned index =
      argument ? argument.getArgNumber() : llvm::cast<mlir::OpResult>(value).getResultNumber();
  mlir::Operation *op = ownerOf(value);
  if (auto branch = llvm::dyn_cast<typed::IfOp>(op))
    return {yielded(branch.getThenRegion())[index], yielded(branch.getElseRegion())[index]};
  if (auto loop = llvm::dyn_cast<typed::WhileOp>(op))
    return {loop.getInits()[index], yielded(loop.getBodyRegion())[index]};
  if (auto loop = llvm::dyn_cast<typed::ForOp>(op)) {
    if (argument && index == 0)
      return {loop.getLower(), loop.getStep()};
    index -= argument ? 1 : 0;
    return {loop.getInits()[index], yielded(loop.getBodyRegion())[index]};
  }
  llvm::SmallVector<mlir::Value> sources(op->getOperands());
  if (llvm::isa<typed::ReduceOp, typed::ScanOp, typed::MapOp>(op))
    llvm::append_range(sources, yielded(op->getRegion(0)));
  return sources;
}

bool isPointer(mlir::Value value) {
  return llvm::isa<typed::PointerType>(mlir::getElementTypeOrSelf(value.getType()));
}

/// The parameters that a pointer may come from: any of them, once it has been an integer.
std::vector<int> parametersOf(mlir::Value pointer, typed::KernelOp kernel) {
  llvm::SetVector<mlir::Value> seen;
  seen.insert(pointer);
  bool fromInteger = false;
  for (size_t i = 0; i < seen.size(); ++i) {
    mlir::Value value = seen[i];
    auto sources = llvm::filter_to_vector(sourcesOf(value), isPointer);
    mlir::Operation *op = value.getDefiningOp();
    fromInteger |= op && (sources.empty() || isAccess(op));
    seen.insert_range(sources);
  }
  std::vector<int> parameters;
  for (mlir::BlockArgument parameter : kernel.getBody()->getArguments())
    if (isPointer(parameter) && (fromInteger || seen.contains(parameter)))
      parameters.push_back(int(parameter.getArgNumber()));
  return parameters;
}

} // namespace

bool isAccess(mlir::Operation *op) {
  return llvm::isa<typed::LoadOp, typed::StoreOp, typed::AtomicOp, typed::AtomicCasOp>(op);
}

AccessSite siteOf(mlir::Operation *access) {
  mlir::Value pointer = access->getOperand(0);
  return {originOf(access->getLoc()).sources,
          llvm::isa<typed::LoadOp>(access)    ? AccessKind::Load
          : llvm::isa<typed::StoreOp>(access) ? AccessKind::Store
                                              : AccessKind::Atomic,
          byteSize(typed::pointeeOf(pointer.getType()).value_or(DType::U64)),
          parametersOf(pointer, access->getParentOfType<typed::KernelOp>())};
}

mlir::Value maskOf(mlir::Operation *access) {
  return llvm::TypeSwitch<mlir::Operation *, mlir::Value>(access)
      .Case<typed::LoadOp, typed::StoreOp, typed::AtomicOp>([](auto op) { return op.getMask(); })
      .Default(mlir::Value());
}

bool isComputedFromMemory(mlir::Value value) {
  llvm::SetVector<mlir::Value> seen;
  seen.insert(value);
  for (size_t i = 0; i < seen.size(); ++i) {
    if (isAccess(ownerOf(seen[i])))
      return true;
    seen.insert_range(sourcesOf(seen[i]));
  }
  return false;
}

void Slice::reach(mlir::Operation *op) {
  keep(op);
  drain();
}

void Slice::compute(mlir::Value value) {
  if (value)
    pending.push_back(value);
  drain();
}

void Slice::keep(mlir::Operation *op) {
  for (; !llvm::isa<typed::KernelOp>(op) && ops.insert(op).second; op = op->getParentOp()) {
    if (auto branch = llvm::dyn_cast<typed::IfOp>(op))
      pending.push_back(branch.getCondition());
    else if (auto loop = llvm::dyn_cast<typed::ForOp>(op))
      llvm::append_values(pending, loop.getLower(), loop.getUpper(), loop.getStep());
    else if (auto repeat = llvm::dyn_cast<typed::WhileOp>(op))
      pending.push_back(yielded(repeat.getConditionRegion())[0]);
    else if (llvm::isa<typed::ReduceOp, typed::ScanOp, typed::MapOp>(op))
      llvm::append_range(pending, op->getResults());
  }
}

void Slice::drain() {
  while (!pending.empty()) {
    mlir::Value value = pending.back();
    pending.pop_back();
    if (!values.insert(value).second)
      continue;
    mlir::Operation *op = ownerOf(value);
    keep(op);
    dependsOnMemory |= isAccess(op);
    llvm::append_range(pending, sourcesOf(value));
    // A loop's result and its blocks' arguments share one register.
    if (auto argument = llvm::dyn_cast<mlir::BlockArgument>(value)) {
      int index = int(argument.getArgNumber()) - llvm::isa<typed::ForOp>(op);
      if (llvm::isa<typed::ForOp, typed::WhileOp>(op) && index >= 0)
        pending.push_back(op->getResult(index));
    }
  }
}

} // namespace tilescope::runtime::cpu
