#include "compiler/gpu/analysis/SharedUse.h"

#include "compiler/dialects/Shapes.h"
#include "compiler/dialects/ttg/Ttg.h"
#include "compiler/gpu/Passes.h"
#include "compiler/gpu/analysis/Exchange.h"

namespace tilescope::gpu {

int sharedBytesOf(mlir::Operation *op, int numWarps) {
  auto bytesOf = [](mlir::Type tile) { return elementCount(tile) * tt::elementBytes(tile); };
  if (llvm::isa<ttg::LocalAllocOp, tt::GatherOp>(op))
    return bytesOf(op->getOperand(0).getType());
  if (auto histogram = llvm::dyn_cast<tt::HistogramOp>(op))
    return bytesOf(histogram.getType());
  std::optional<Exchange> exchange = exchangeOf(op, numWarps);
  return exchange ? exchange->bytes() : 0;
}

int sharedOffsetOf(mlir::Operation *op) {
  return op->getAttrOfType<mlir::IntegerAttr>(sharedOffsetAttribute).getInt();
}

} // namespace tilescope::gpu
