// Moving tiles through shared memory, at the swizzled places of gpu/layout/Swizzle.h.

#include "compiler/codegen/emit/SharedTile.h"
#include "compiler/gpu/analysis/SharedUse.h"
#include "compiler/gpu/layout/Encodings.h"

namespace tilescope::codegen {

llvm::SmallVector<Registers> emitExchange(Emitter &e, mlir::Operation *op,
                                          const gpu::Exchange &exchange,
                                          llvm::ArrayRef<Registers> tiles) {
  std::vector<SharedTile> writers, readers;
  for (auto [position, tile] : llvm::enumerate(tiles)) {
    BitMap placement = gpu::choosePlacement(exchange.from, exchange.to,
                                            exchange.elementBytes[position], exchange.rounds);
    int start = gpu::sharedOffsetOf(op) + exchange.offsetOf(position);
    writers.emplace_back(e, exchange.from, placement, tile.front()->getType(), start, false);
    readers.emplace_back(e, exchange.to, placement, tile.front()->getType(), start, true);
  }
  llvm::SmallVector<Registers> results(tiles.size());
  for (Index round : gpu::subsetsOf(exchange.rounds)) {
    if (round > 0)
      e.barrier();
    for (auto [writer, tile] : llvm::zip(writers, tiles))
      writer.store(tile, round);
    e.barrier();
    for (auto [reader, result] : llvm::zip(readers, results))
      reader.load(result, round);
  }
  return results;
}

void emitSharedOp(Emitter &e, mlir::Operation *op) {
  auto view = [&](ttg::LocalAllocOp alloc, mlir::Value tile, bool isLoad) {
    return SharedTile(e, e.layoutOf(tile), gpu::placementOf(alloc.getType()),
                      e.elementTypeOf(tile.getType()), gpu::sharedOffsetOf(alloc), isLoad);
  };
  if (auto alloc = llvm::dyn_cast<ttg::LocalAllocOp>(op)) {
    view(alloc, alloc.getSrc(), false).store(e.of(alloc.getSrc()), 0);
  } else if (auto load = llvm::dyn_cast<ttg::LocalLoadOp>(op)) {
    Registers tile;
    view(load.getSrc().getDefiningOp<ttg::LocalAllocOp>(), load, true).load(tile, 0);
    e.bind(load.getResult(), std::move(tile));
  } else {
    e.bind(op->getResults(),
           emitExchange(e, op, *gpu::exchangeOf(op, e.target.numWarps), e.of(op->getOperands())));
  }
}

} // namespace tilescope::codegen
