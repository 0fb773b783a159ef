#include "compiler/gpu/layout/MmaLayout.h"

namespace tilescope::gpu {
namespace {

/// Lanes run four along `quadAxis` in steps of `step`, and eight along the other axis of the
/// matrix. Warps that lie along `copiedAxis` of the result hold copies.
LinearLayout fragments(Shape shape, const MmaWarps &warps, int quadAxis, int step, int copiedAxis) {
  int columnAxis = static_cast<int>(shape.size()) - 1;
  int rowAxis = columnAxis - 1;
  LinearLayout layout{indexBits(shape), {}};
  auto spread = [&](int axis, int first, int count) {
    for (int next = 1; next < count; next *= 2)
      layout.threads.push_back(indexAlong(shape, axis, next * first));
  };
  spread(quadAxis, step, 4);
  spread(rowAxis + columnAxis - quadAxis, 1, 8);
  int columns = warps.groupColumns ? warps.groupColumns : mmaColumns;
  for (int turn = 0; turn <= columnAxis; ++turn) {
    int axis = warps.groupColumns ? turn : columnAxis - turn;
    int tile = axis == columnAxis ? columns : axis == rowAxis ? mmaRows : 1;
    spread(axis, axis == copiedAxis ? 0 : tile, warps.counts[axis]);
  }
  return layout;
}

} // namespace

LinearLayout mmaResultLayout(Shape shape, const MmaWarps &warps) {
  return fragments(shape, warps, static_cast<int>(shape.size()) - 1, 2, -1);
}

LinearLayout mmaOperandLayout(Shape shape, const MmaWarps &warps, int operand, int perRegister) {
  int depthAxis = static_cast<int>(shape.size()) - 1 - operand;
  return fragments(shape, warps, depthAxis, perRegister, depthAxis);
}

std::optional<MmaWarps> spreadWarpGroups(Shape result, int numWarps) {
  int down = std::min<int64_t>(numWarps, result[0] / mmaRows);
  if (result.size() != 2 || down < warpsPerGroup || result[1] * down < mmaColumns * numWarps)
    return std::nullopt;
  return MmaWarps{{down, numWarps / down},
                  std::min<int>(result[1] * down / numWarps, maxWarpGroupColumns)};
}

int64_t warpGroupColumns(const LinearLayout &layout, Shape result) {
  Index ends = unionOf(layout.warps()) | result.back() | maxWarpGroupColumns;
  return ends & -ends;
}

MmaWarps spreadMmaWarps(Shape result, int numWarps, bool wholeRows) {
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
  return {warps};
}

} // namespace tilescope::gpu
