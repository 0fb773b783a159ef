// A reduction removes the bits of its axis one at a time. A register bit goes by combining pairs of
// registers, and a lane bit by a butterfly shuffle, which leaves the result in both lanes. Warp
// bits become register or lane bits through shared memory, and then go the same way.

#include "compiler/codegen/emit/Emitter.h"
#include "compiler/dialects/Shapes.h"

namespace tilescope::codegen {
namespace {

/// A tile part of the way through a reduction, with a tuple in each register.
struct Partial {
  LinearLayout layout;
  Index axis;
  llvm::SmallVector<Registers> tuples;

  void remove(Index bit) {
    BitMap map = BitMap::removing(layout.bits, bit);
    layout = layout.mapped(map);
    axis = map(axis);
  }
};

void reduceWithinWarp(Emitter &e, tt::ReduceOp op, Partial &partial) {
  while (Index bits = partial.axis & partial.layout.registerMask()) {
    Index bit = bits & -bits;
    size_t partner = partial.layout.registerOf(bit);
    llvm::SmallVector<Registers> combined;
    for (size_t reg = 0; reg < partial.tuples.size(); ++reg)
      if (!(reg & partner))
        combined.push_back(e.combine(op, partial.tuples[reg], partial.tuples[reg | partner]));
    partial.tuples = std::move(combined);
    partial.remove(bit);
  }
  for (int lane = 0; lane < gpu::laneBits; ++lane) {
    Index bit = partial.axis & partial.layout.threads[lane];
    if (!bit)
      continue;
    for (Registers &tuple : partial.tuples)
      tuple = e.combine(op, tuple, e.shuffle(tuple, 1 << lane));
    partial.remove(bit);
  }
}

} // namespace

void emitReduce(Emitter &e, tt::ReduceOp op) {
  mlir::Value input = op.getSrcs().front();
  Partial partial{e.layoutOf(input), gpu::axisMask(shapeOf(input.getType()), op.getAxis()),
                  transposed(e.of(op.getSrcs()))};
  reduceWithinWarp(e, op, partial);
  if (std::optional<gpu::Exchange> exchange = gpu::exchangeOf(op, e.target.numWarps)) {
    partial.tuples = transposed(emitExchange(e, op, *exchange, transposed(partial.tuples)));
    partial.layout = exchange->to;
    reduceWithinWarp(e, op, partial);
  }
  e.bind(op.getResults(), transposed(partial.tuples));
}

} // namespace tilescope::codegen
