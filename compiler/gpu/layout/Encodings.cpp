#include "compiler/gpu/layout/Encodings.h"

#include "compiler/gpu/layout/MatrixPlacement.h"
#include "compiler/gpu/layout/MmaLayout.h"

namespace tilescope::gpu {
namespace {

llvm::SmallVector<int64_t> withUnitAxis(Shape shape, int axis) {
  llvm::SmallVector<int64_t> wider(shape);
  wider.insert(wider.begin() + axis, 1);
  return wider;
}

mlir::ArrayAttr spellBases(mlir::MLIRContext *context, Shape shape, llvm::ArrayRef<Index> bases) {
  mlir::Builder builder(context);
  return builder.getArrayAttr(llvm::map_to_vector(bases, [&](Index basis) -> mlir::Attribute {
    return builder.getI64ArrayAttr(coordinatesOf(shape, basis));
  }));
}

llvm::SmallVector<Index> readBases(Shape shape, mlir::ArrayAttr bases) {
  return llvm::map_to_vector(bases.getAsRange<mlir::ArrayAttr>(), [&](mlir::ArrayAttr point) {
    Index index = 0;
    for (auto [axis, coordinate] : llvm::enumerate(point.getAsRange<mlir::IntegerAttr>()))
      index |= indexAlong(shape, axis, coordinate.getInt());
    return index;
  });
}

LinearLayout blockedLayout(Shape shape, ttg::BlockedAttr blocked) {
  LinearLayout layout{indexBits(shape), {}};
  llvm::SmallVector<int64_t> next(blocked.getSizePerThread());
  for (llvm::ArrayRef<int> counts : {blocked.getThreadsPerWarp(), blocked.getWarpsPerCTA()})
    for (int axis : blocked.getOrder())
      for (int count = counts[axis]; count > 1; count /= 2, next[axis] *= 2)
        layout.threads.push_back(indexAlong(shape, axis, next[axis]));
  return layout;
}

MmaWarps warpsOf(ttg::NvidiaMmaAttr mma) {
  return {llvm::to_vector(mma.getWarpsPerCTA()),
          mma.getVersionMajor() == 3 ? mma.getInstrShape()[1] : 0};
}

/// Nothing if `encoding` is for tiles of another rank.
std::optional<LinearLayout> decode(Shape shape, mlir::Attribute encoding) {
  if (auto blocked = llvm::dyn_cast<ttg::BlockedAttr>(encoding)) {
    if (blocked.getOrder().size() == shape.size())
      return blockedLayout(shape, blocked);
  } else if (auto mma = llvm::dyn_cast<ttg::NvidiaMmaAttr>(encoding)) {
    if (mma.getWarpsPerCTA().size() == shape.size())
      return mmaResultLayout(shape, warpsOf(mma));
  } else if (auto operand = llvm::dyn_cast<ttg::DotOperandAttr>(encoding)) {
    MmaWarps warps = warpsOf(llvm::cast<ttg::NvidiaMmaAttr>(operand.getParent()));
    if (warps.counts.size() == shape.size())
      return mmaOperandLayout(shape, warps, operand.getOpIdx(), operand.getKWidth());
  } else if (auto slice = llvm::dyn_cast<ttg::SliceAttr>(encoding)) {
    return decode(withUnitAxis(shape, slice.getDim()), slice.getParent());
  } else if (auto linear = llvm::dyn_cast<ttg::LinearAttr>(encoding)) {
    LinearLayout layout{indexBits(shape), {}};
    layout.threads.append(readBases(shape, linear.getLanes()));
    layout.threads.append(readBases(shape, linear.getWarps()));
    return layout;
  }
  return std::nullopt;
}

/// The one blocked layout with this axis order that could equal `layout`.
ttg::BlockedAttr guessBlocked(mlir::MLIRContext *context, Shape shape, const LinearLayout &layout,
                              llvm::ArrayRef<int> order) {
  llvm::SmallVector<int> size(shape.size(), 1), lanes = size, warps = size;
  for (int axis : order) {
    Index spread = gatherBits(unionOf(layout.threads), axisMask(shape, axis));
    size[axis] = spread ? spread & -spread : axis == order.front() ? shape[axis] : 1;
  }
  auto count = [&](llvm::ArrayRef<Index> bases, llvm::SmallVector<int> &counts) {
    const int *axis = order.begin();
    for (Index basis : bases) {
      auto fits = [&] {
        return indexAlong(shape, *axis, size[*axis] * lanes[*axis] * warps[*axis]) == basis;
      };
      while (!fits() && axis + 1 != order.end())
        ++axis;
      counts[*axis] *= 2;
    }
  };
  count(layout.lanes(), lanes);
  count(layout.warps(), warps);
  return ttg::BlockedAttr::get(context, size, lanes, warps, order);
}

ttg::BlockedAttr findBlocked(mlir::MLIRContext *context, Shape shape, const LinearLayout &layout) {
  constexpr size_t mostAxesToPermute = 4;
  auto order = llvm::to_vector(llvm::reverse(llvm::seq<int>(shape.size())));
  do {
    ttg::BlockedAttr blocked = guessBlocked(context, shape, layout, order);
    if (blockedLayout(shape, blocked) == layout)
      return blocked;
  } while (shape.size() <= mostAxesToPermute && std::prev_permutation(order.begin(), order.end()));
  return {};
}

} // namespace

LinearLayout layoutOf(mlir::Type type, int numWarps) {
  auto tile = llvm::dyn_cast<mlir::RankedTensorType>(type);
  return tile ? *decode(tile.getShape(), tile.getEncoding())
              : LinearLayout::replicated(0, numWarps);
}

// A swizzle XORs high offset bits onto low ones. Doing that twice undoes it, which makes the
// inverse easy: the top bit of each image says where an index bit lies before the swizzle.
static BitMap invertPlacement(const BitMap &placement) {
  BitMap unswizzled = placement;
  for (Index &image : unswizzled.images)
    image = std::bit_floor(image);
  BitMap back = unswizzled.inverse();
  BitMap inverse = back;
  for (Index image : placement.images)
    inverse.images[log2Of(std::bit_floor(image))] = back(image);
  return inverse;
}

ttg::MemDescType sharedType(mlir::RankedTensorType tile, const BitMap &placement) {
  mlir::MLIRContext *context = tile.getContext();
  mlir::ArrayAttr bases = spellBases(context, tile.getShape(), invertPlacement(placement).images);
  return ttg::MemDescType::get(context, tile.getShape(), tile.getElementType(),
                               ttg::SharedLinearAttr::get(context, bases));
}

BitMap placementOf(ttg::MemDescType type) {
  if (auto matrix = llvm::dyn_cast<ttg::NvmmaSharedAttr>(type.getEncoding()))
    return matrixPlacement(type.getShape(), matrix);
  auto shared = llvm::cast<ttg::SharedLinearAttr>(type.getEncoding());
  llvm::SmallVector<Index> indices = readBases(type.getShape(), shared.getOffset());
  // Each offset bit brings one new index bit, with perhaps an earlier one XORed onto it.
  BitMap placement{llvm::SmallVector<Index>(indices.size(), 0), static_cast<int>(indices.size())};
  Index seen = 0;
  for (auto [position, index] : llvm::enumerate(indices)) {
    placement.images[log2Of(index & ~seen)] = (Index(1) << position) ^ placement(index & seen);
    seen |= index;
  }
  return placement;
}

ttg::MemDescType transposedView(ttg::MemDescType matrix) {
  Shape shape = matrix.getShape();
  auto tile = mlir::RankedTensorType::get({shape[1], shape[0]}, matrix.getElementType());
  if (auto encoding = llvm::dyn_cast<ttg::NvmmaSharedAttr>(matrix.getEncoding()))
    return matrixType(tile, !encoding.getTransposed());
  BitMap before = placementOf(matrix), placement = BitMap::transposing(shape, {1, 0});
  for (Index &image : placement.images)
    image = before(image);
  return sharedType(tile, placement);
}

mlir::Attribute Speller::reuse(Shape shape, const LinearLayout &layout) {
  for (mlir::Attribute encoding : known) {
    if (decode(shape, encoding) == layout)
      return encoding;
    for (int axis = 0; axis <= static_cast<int>(shape.size()); ++axis)
      if (decode(withUnitAxis(shape, axis), encoding) == layout)
        return ttg::SliceAttr::get(context, axis, encoding);
  }
  return {};
}

mlir::Attribute Speller::invent(Shape shape, const LinearLayout &layout) {
  if (ttg::BlockedAttr blocked = findBlocked(context, shape, layout)) {
    prefer(blocked);
    return blocked;
  }
  return ttg::LinearAttr::get(context, spellBases(context, shape, bitsOf(layout.registerMask())),
                              spellBases(context, shape, layout.lanes()),
                              spellBases(context, shape, layout.warps()));
}

mlir::RankedTensorType Speller::withLayout(mlir::Type tile, const LinearLayout &layout) {
  auto type = llvm::cast<mlir::RankedTensorType>(tile);
  for (const Spelled &earlier : spelled)
    if (earlier.shape == type.getShape() && earlier.layout == layout)
      return type.cloneWithEncoding(earlier.encoding);
  mlir::Attribute encoding = reuse(type.getShape(), layout);
  spelled.push_back(
      {type.getShape(), layout, encoding ? encoding : invent(type.getShape(), layout)});
  return type.cloneWithEncoding(spelled.back().encoding);
}

} // namespace tilescope::gpu
