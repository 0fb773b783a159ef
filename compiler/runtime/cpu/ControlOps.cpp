// Branches and loops. A result, and what a loop carries, has one register that each yield sets.

#include "compiler/runtime/cpu/Translator.h"

namespace tilescope::runtime::cpu {
namespace {

/// The loop looks at memory that another program may change.
bool polls(typed::WhileOp loop) {
  bool found = false;
  loop.walk([&](mlir::Operation *op) {
    auto load = llvm::dyn_cast<typed::LoadOp>(op);
    found |= llvm::isa<typed::AtomicOp, typed::AtomicCasOp>(op) ||
             (load && (load.getIsVolatile() || load.getCache() != typed::CachePolicy::None));
  });
  return found;
}

} // namespace

Registers Translator::translateIf(typed::IfOp op) {
  Registers results = allocateAll(op.getResults());
  auto branch = [&](mlir::Region &region) {
    return out.collect([&] { out.assign(results, translateBlock(region.front(), {})); });
  };
  out.add([condition = read(op.getCondition()).offset, ifTrue = branch(op.getThenRegion()),
           ifFalse = branch(op.getElseRegion())](Frame &frame) {
    frame.run(*frame.at<uint32_t>(condition) ? ifTrue : ifFalse);
  });
  return results;
}

Registers Translator::translateFor(typed::ForOp op) {
  DType dtype = laneType(op.getLower());
  Registers carried = allocateAll(op.getResults());
  out.assign(carried, readAll(op.getInits()));
  Registers arguments{out.allocate(1, laneBytes(dtype))};
  llvm::append_range(arguments, carried);
  Steps body = out.collect([&] { out.assign(carried, translateBlock(*op.getBody(), arguments)); });

  out.add([dtype, body = std::move(body), counter = arguments[0].offset,
           lower = read(op.getLower()).offset, upper = read(op.getUpper()).offset,
           step = read(op.getStep()).offset](Frame &frame) {
    int bytes = laneBytes(dtype), bits = bitWidth(dtype);
    uint64_t laneMask = isSignedInteger(dtype) ? ~uint64_t(0) : llvm::maxUIntN(bits);
    auto valueAt = [&](size_t offset) {
      return llvm::SignExtend64(readLane(frame.at(offset), bytes, 0), bits);
    };
    int64_t end = valueAt(upper);
    uint64_t stride = valueAt(step);
    for (int64_t i = valueAt(lower); i < end; i = llvm::SignExtend64(i + stride, bits)) {
      writeLane(frame.at(counter), bytes, 0, i & laneMask);
      frame.run(body);
      frame.loopAgain();
    }
  });
  return carried;
}

Registers Translator::translateWhile(typed::WhileOp op) {
  Registers carried = allocateAll(op.getResults());
  out.assign(carried, readAll(op.getInits()));
  Register condition;
  Steps test =
      out.collect([&] { condition = translateBlock(op.getConditionRegion().front(), carried)[0]; });
  Steps body = out.collect(
      [&] { out.assign(carried, translateBlock(op.getBodyRegion().front(), carried)); });
  bool waits = !slice && polls(op);
  program.waits |= waits;
  out.add([waits, test = std::move(test), body = std::move(body),
           condition = condition.offset](Frame &frame) {
    for (frame.run(test); *frame.at<uint32_t>(condition); frame.run(test)) {
      frame.run(body);
      frame.loopAgain();
      if (waits)
        std::this_thread::yield();
    }
  });
  return carried;
}

} // namespace tilescope::runtime::cpu
