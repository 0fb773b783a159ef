#include "compiler/gpu/layout/LinearLayout.h"

namespace tilescope::gpu {

LinearLayout LinearLayout::replicated(int bits, int numWarps) {
  return spreading(bits, numWarps, {});
}

LinearLayout LinearLayout::spreading(int bits, int numWarps, llvm::ArrayRef<Index> order) {
  LinearLayout layout{bits, llvm::SmallVector<Index, 10>(order)};
  layout.threads.resize(laneBits + log2Of(numWarps), 0);
  return layout;
}

unsigned LinearLayout::copyMask() const {
  unsigned mask = 0;
  for (auto [position, bit] : llvm::enumerate(threads))
    if (!bit)
      mask |= 1U << position;
  return mask;
}

LinearLayout LinearLayout::mapped(const BitMap &map) const {
  LinearLayout layout{map.targetBits, threads};
  for (Index &bit : layout.threads)
    bit = map(bit);
  return layout;
}

} // namespace tilescope::gpu
