#include "compiler/gpu/layout/Bits.h"

namespace tilescope::gpu {

int indexBits(Shape shape) {
  int bits = 0;
  for (int64_t side : shape)
    bits += log2Of(side);
  return bits;
}

Index axisMask(Shape shape, int axis) {
  return Index(shape[axis] - 1) << indexBits(shape.drop_front(axis + 1));
}

Index indexAlong(Shape shape, int axis, int64_t coordinate) {
  return scatterBits(coordinate, axisMask(shape, axis));
}

llvm::SmallVector<int64_t> coordinatesOf(Shape shape, Index index) {
  llvm::SmallVector<int64_t> coordinates;
  for (size_t axis = 0; axis < shape.size(); ++axis)
    coordinates.push_back(gatherBits(index, axisMask(shape, axis)));
  return coordinates;
}

llvm::SmallVector<Index> bitsOf(Index mask) {
  llvm::SmallVector<Index> bits;
  for (; mask; mask &= mask - 1)
    bits.push_back(mask & -mask);
  return bits;
}

llvm::SmallVector<Index> subsetsOf(Index mask) {
  llvm::SmallVector<Index> subsets{0};
  while (subsets.back() != mask)
    subsets.push_back((subsets.back() - mask) & mask);
  return subsets;
}

Index unionOf(llvm::ArrayRef<Index> bits) {
  Index all = 0;
  for (Index bit : bits)
    all |= bit;
  return all;
}

Index gatherBits(Index value, Index mask) {
  Index result = 0;
  for (Index next = 1; mask; mask &= mask - 1, next <<= 1)
    if (value & mask & -mask)
      result |= next;
  return result;
}

Index scatterBits(Index value, Index mask) {
  Index result = 0;
  for (; mask; mask &= mask - 1, value >>= 1)
    if (value & 1)
      result |= mask & -mask;
  return result;
}

BitMap BitMap::removing(int bits, Index mask) {
  Index kept = lowBits(bits) & ~mask;
  BitMap map{{}, std::popcount(kept)};
  for (Index bit : bitsOf(lowBits(bits)))
    map.images.push_back(gatherBits(bit, kept));
  return map;
}

BitMap BitMap::transposing(Shape operand, llvm::ArrayRef<int32_t> order) {
  BitMap map{{}, indexBits(operand)};
  for (int32_t axis : llvm::reverse(order))
    map.images.append(bitsOf(axisMask(operand, axis)));
  return map;
}

Index BitMap::operator()(Index index) const {
  Index result = 0;
  for (; index; index &= index - 1)
    result ^= images[log2Of(index)];
  return result;
}

BitMap BitMap::inverse() const {
  BitMap map{llvm::SmallVector<Index>(targetBits, 0), static_cast<int>(images.size())};
  for (auto [position, image] : llvm::enumerate(images))
    if (image)
      map.images[log2Of(image)] = Index(1) << position;
  return map;
}

} // namespace tilescope::gpu
