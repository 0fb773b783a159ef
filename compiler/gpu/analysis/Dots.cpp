#include "compiler/gpu/analysis/Dots.h"

#include "compiler/dialects/Shapes.h"
#include "compiler/dialects/ttg/Ttg.h"
#include "compiler/gpu/analysis/GlobalAccess.h"
#include "compiler/gpu/analysis/ValueFlow.h"
#include "compiler/gpu/layout/MmaLayout.h"

namespace tilescope::gpu {
namespace {

DotLayouts forTensorCores(tt::DotOp dot, int numWarps, bool chained) {
  Shape shape = shapeOf(dot.getType());
  llvm::SmallVector<int> warps = spreadMmaWarps(shape, numWarps, chained);
  llvm::SmallVector<int> instruction(shape.size() - 2, 1);
  instruction.append({mmaRows, mmaColumns});
  auto mma = ttg::NvidiaMmaAttr::get(dot.getContext(), 2, warps, instruction);

  DotLayouts layouts;
  layouts.operands[2] = mmaResultLayout(shape, warps);
  layouts.spellings.push_back(mma);
  int perRegister = 4 / tt::elementBytes(dot.getA().getType());
  for (int operand : {0, 1}) {
    layouts.operands[operand] =
        mmaOperandLayout(shapeOf(dot->getOperand(operand).getType()), warps, operand, perRegister);
    layouts.spellings.push_back(
        ttg::DotOperandAttr::get(dot.getContext(), operand, mma, perRegister));
  }
  return layouts;
}

/// Each thread gets a block of results that is nearly square, with the whole rows of A and columns
/// of B that it needs.
DotLayouts forThreads(tt::DotOp dot, int numWarps) {
  Shape shape = shapeOf(dot.getType());
  int columnAxis = static_cast<int>(shape.size()) - 1;
  int bits = indexBits(shape);
  int spare = std::max(bits - laneBits - log2Of(numWarps), 0);
  int rowBits = std::min(log2Of(shape[columnAxis - 1]), spare / 2);
  int columnBits = std::min(log2Of(shape[columnAxis]), spare - rowBits);
  Index block = indexAlong(shape, columnAxis - 1, lowBits(rowBits)) | lowBits(columnBits);

  DotLayouts layouts;
  layouts.operands[2] = LinearLayout::spreading(bits, numWarps, bitsOf(lowBits(bits) & ~block));
  for (int operand : {0, 1}) {
    Shape operandShape = shapeOf(dot->getOperand(operand).getType());
    int depthAxis = columnAxis - operand;
    BitMap dropDepth = BitMap::removing(indexBits(operandShape), axisMask(operandShape, depthAxis));
    layouts.operands[operand] = layouts.operands[2]
                                    .mapped(BitMap::removing(bits, axisMask(shape, depthAxis)))
                                    .mapped(dropDepth.inverse());
  }
  return layouts;
}

} // namespace

bool usesTensorCores(tt::DotOp dot) {
  mlir::Type element = mlir::getElementTypeOrSelf(dot.getA());
  int bytes = tt::elementBytes(element);
  if (shapeOf(dot.getA().getType()).back() * bytes < mmaDepthBytes)
    return false;
  if (element.isF32())
    return dot.getInputPrecision() == tt::Precision::Tf32;
  return element.isInteger() ? bytes == 1 : bytes <= 2;
}

llvm::MapVector<mlir::Operation *, DotLayouts> chooseDotLayouts(tt::FuncOp kernel, int numWarps) {
  llvm::SmallPtrSet<mlir::Operation *, 8> chained;
  kernel.walk([&](tt::DotOp dot) {
    walkSources(dot.getA(), [&](mlir::Value value) {
      mlir::Operation *source = value.getDefiningOp();
      if (llvm::isa_and_present<tt::DotOp>(source))
        chained.insert_range(std::array{source, dot.getOperation()});
      return isTile(value.getType()) && !(source && isGlobalAccess(source));
    });
  });
  llvm::MapVector<mlir::Operation *, DotLayouts> layouts;
  kernel.walk([&](tt::DotOp dot) {
    layouts[dot] = usesTensorCores(dot) ? forTensorCores(dot, numWarps, chained.contains(dot))
                                        : forThreads(dot, numWarps);
  });
  return layouts;
}

} // namespace tilescope::gpu
