#include "compiler/gpu/layout/MatrixPlacement.h"

#include "compiler/dialects/Shapes.h"

namespace tilescope::gpu {
namespace {

constexpr int chunkBytes = 16;
constexpr int widestStripBytes = 128;

int contiguousAxis(Shape shape, bool transposed) {
  return static_cast<int>(shape.size()) - 1 - transposed;
}

} // namespace

ttg::MemDescType matrixType(mlir::Type tile, bool transposed) {
  Shape shape = shapeOf(tile);
  int bytes = tt::elementBytes(tile);
  int strip = std::min<int64_t>(shape[contiguousAxis(shape, transposed)] * bytes, widestStripBytes);
  return ttg::MemDescType::get(tile.getContext(), shape, mlir::getElementTypeOrSelf(tile),
                               ttg::NvmmaSharedAttr::get(tile.getContext(),
                                                         strip > chunkBytes ? strip : 0, transposed,
                                                         8 * bytes));
}

BitMap matrixPlacement(Shape shape, ttg::NvmmaSharedAttr encoding, bool swizzled) {
  int bits = indexBits(shape), bytes = encoding.getElementBitWidth() / 8;
  int strip = std::max(encoding.getSwizzlingByteWidth(), chunkBytes);
  int axis = contiguousAxis(shape, encoding.getTransposed());
  Index along = axisMask(shape, axis), inStrip = scatterBits(strip / bytes - 1, along);

  BitMap placement{llvm::SmallVector<Index>(bits), bits};
  Index offset = 1;
  for (Index group : {inStrip, lowBits(bits) & ~along, along & ~inStrip})
    for (Index bit : bitsOf(group)) {
      Index chunk = offset * bytes / widestStripBytes % (strip / chunkBytes);
      placement.images[log2Of(bit)] = offset ^ (swizzled ? chunk * chunkBytes / bytes : 0);
      offset *= 2;
    }
  return placement;
}

bool suitsWarpGroups(ttg::MemDescType matrix, int operand) {
  auto encoding = llvm::dyn_cast<ttg::NvmmaSharedAttr>(matrix.getEncoding());
  if (!encoding || encoding.getSwizzlingByteWidth() == 0)
    return false;
  return encoding.getTransposed() == (operand == 1) || encoding.getElementBitWidth() == 16;
}

} // namespace tilescope::gpu
