#include "compiler/gpu/layout/MmaLayout.h"

namespace tilescope::gpu {
namespace {

/// Lanes run four along `quadAxis` in steps of `step`, and eight along the other axis of the
/// matrix. Warps that lie along `copiedAxis` of the result hold copies.
LinearLayout fragments(Shape shape, llvm::ArrayRef<int> warps, int quadAxis, int step,
                       int copiedAxis) {
  int columnAxis = static_cast<int>(shape.size()) - 1;
  int rowAxis = columnAxis - 1;
  LinearLayout layout{indexBits(shape), {}};
  auto spread = [&](int axis, int first, int count) {
    for (int next = 1; next < count; next *= 2)
      layout.threads.push_back(indexAlong(shape, axis, next * first));
  };
  spread(quadAxis, step, 4);
  spread(rowAxis + columnAxis - quadAxis, 1, 8);
  for (int axis = columnAxis; axis >= 0; --axis) {
    int tile = axis == columnAxis ? mmaColumns : axis == rowAxis ? mmaRows : 1;
    spread(axis, axis == copiedAxis ? 0 : tile, warps[axis]);
  }
  return layout;
}

} // namespace

LinearLayout mmaResultLayout(Shape shape, llvm::ArrayRef<int> warps) {
  return fragments(shape, warps, static_cast<int>(shape.size()) - 1, 2, -1);
}

LinearLayout mmaOperandLayout(Shape shape, llvm::ArrayRef<int> warps, int operand,
                              int perRegister) {
  int depthAxis = static_cast<int>(shape.size()) - 1 - operand;
  return fragments(shape, warps, depthAxis, perRegister, depthAxis);
}

llvm::SmallVector<int> spreadMmaWarps(Shape result, int numWarps, bool wholeRows) {
  size_t columnAxis = result.size() - 1;
  size_t rowAxis = columnAxis - 1;
  llvm::SmallVector<int> warps(result.size(), 1);
  for (; numWarps > 1; numWarps /= 2) {
    int64_t rows = result[rowAxis] / warps[rowAxis];
    int64_t columns = result[columnAxis] / warps[columnAxis];
    bool rowsDivide = rows > mmaRows;
    if (rowAxis > 0 && warps[0] < result[0])
      warps[0] *= 2;
    else if (columns <= mmaColumns || (rowsDivide && (wholeRows || rows >= columns)))
      warps[rowAxis] *= 2;
    else
      warps[columnAxis] *= 2;
  }
  return warps;
}

} // namespace tilescope::gpu
