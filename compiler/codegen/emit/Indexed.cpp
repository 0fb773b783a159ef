// Gathers and histograms, whose places in shared memory depend on the data.

#include "compiler/codegen/emit/SharedTile.h"
#include "compiler/dialects/Shapes.h"
#include "compiler/gpu/analysis/SharedUse.h"

namespace tilescope::codegen {
namespace {

using llvm::Value;

/// `tile` in row-major order, in the shared memory of `op`.
SharedTile rowMajor(Emitter &e, mlir::Operation *op, mlir::Value tile, gpu::Side side) {
  LinearLayout layout = e.layoutOf(tile);
  return {e,
          layout,
          BitMap::identity(layout.bits),
          e.elementTypeOf(tile.getType()),
          e.getInt32(gpu::sharedOffsetOf(op)),
          side};
}

Value *elementAt(Emitter &e, mlir::Operation *op, Value *index, int elementBytes) {
  return sharedAddress(e, e.CreateAdd(e.CreateMul(index, e.getInt32(elementBytes)),
                                      e.getInt32(gpu::sharedOffsetOf(op))));
}

} // namespace

void emitGather(Emitter &e, tt::GatherOp op) {
  rowMajor(e, op, op.getSrc(), gpu::Side::Store).store(e.of(op.getSrc()));
  e.barrier();

  gpu::Shape from = shapeOf(op.getSrc().getType()), to = shapeOf(op.getType());
  Index fromAxis = gpu::axisMask(from, op.getAxis());
  LinearLayout layout = e.layoutOf(op);
  BitMap dropAxis = BitMap::removing(layout.bits, gpu::axisMask(to, op.getAxis()));
  BitMap addAxis = BitMap::removing(gpu::indexBits(from), fromAxis).inverse();
  Value *row = e.mapThread(layout.mapped(dropAxis).mapped(addAxis).threads);
  llvm::Type *element = e.elementTypeOf(op.getType());
  int bits = memoryBits(element);

  Registers result;
  for (auto [reg, chosen] : llvm::enumerate(e.of(op.getIndices()))) {
    Value *along = e.CreateShl(e.CreateZExtOrTrunc(chosen, e.getInt32Ty()),
                               fromAxis ? gpu::log2Of(fromAxis) : 0);
    Value *index = e.CreateOr(e.CreateOr(row, addAxis(dropAxis(layout.indexOf(reg)))),
                              e.CreateAnd(along, fromAxis));
    Value *word = e.CreateLoad(e.getIntNTy(bits), elementAt(e, op, index, bits / 8));
    result.append(e.unpack({word}, element));
  }
  e.bind(op.getResult(), std::move(result));
}

void emitHistogram(Emitter &e, tt::HistogramOp op) {
  Registers counts(e.layoutOf(op).registerCount(), e.getInt32(0));
  rowMajor(e, op, op, gpu::Side::Store).store(counts);
  e.barrier();
  Value *firstCopy = e.holdsFirstCopy(e.layoutOf(op.getSrc()));
  for (auto [reg, value] : llvm::enumerate(e.of(op.getSrc()))) {
    Value *bin = e.CreateZExt(value, e.getInt64Ty());
    Value *counted = e.both(e.CreateICmpULT(bin, e.getInt64(elementCount(op.getType()))),
                            op.getMask() ? e.of(op.getMask())[reg] : nullptr);
    Value *address = elementAt(e, op, e.CreateTrunc(bin, e.getInt32Ty()), 4);
    e.store({"red.shared.add", "u32", address, 0, e.both(counted, firstCopy)}, {e.getInt32(1)});
  }
  e.barrier();
  rowMajor(e, op, op, gpu::Side::Load).load(counts);
  e.bind(op.getResult(), std::move(counts));
}

} // namespace tilescope::codegen
