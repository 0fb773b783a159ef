#include "compiler/gpu/analysis/SharedUse.h"

#include "compiler/dialects/Shapes.h"
#include "compiler/dialects/ttg/Ttg.h"
#include "compiler/gpu/Passes.h"
#include "compiler/gpu/analysis/Exchange.h"

namespace tilescope::gpu {

int sharedBytesOf(mlir::Operation *op, int numWarps) {
  if (auto alloc = llvm::dyn_cast<ttg::LocalAllocOp>(op))
    return elementCount(alloc.getSrc().getType()) * tt::elementBytes(alloc.getSrc().getType());
  std::optional<Exchange> exchange = exchangeOf(op, numWarps);
  return exchange ? exchange->bytes() : 0;
}

int sharedOffsetOf(mlir::Operation *op) {
  return op->getAttrOfType<mlir::IntegerAttr>(sharedOffsetAttribute).getInt();
}

} // namespace tilescope::gpu
