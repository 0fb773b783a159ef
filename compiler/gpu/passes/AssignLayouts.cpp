// Carries out a `LayoutPlan`: writes the layouts into the types, and gives every op its operands in
// the layouts that it works in.

#include "compiler/dialects/Locations.h"
#include "compiler/dialects/Shapes.h"
#include "compiler/gpu/Passes.h"
#include "compiler/gpu/analysis/GlobalAccess.h"
#include "compiler/gpu/analysis/ShapeOps.h"
#include "compiler/gpu/analysis/ValueFlow.h"
#include "compiler/gpu/layout/Encodings.h"
#include "compiler/gpu/layout/Swizzle.h"
#include "compiler/gpu/passes/LayoutPlan.h"
#include "compiler/support/Diagnostic.h"
#include "compiler/support/Format.h"

namespace tilescope::gpu {
namespace {

using mlir::Operation;
using mlir::Value;

/// Code is unrolled over a thread's elements, so far more than fit in registers would only make the
/// compiler seem to hang.
constexpr int maxElementsPerThread = 4096;
/// A dot operand that a loop does not change stays in registers if it takes no more bytes of each
/// thread than this. A larger one is read from shared memory again in each pass.
constexpr int maxResidentBytes = 256;

class Rewriter {
public:
  Rewriter(tt::FuncOp kernel, int numWarps)
      : plan(planLayouts(kernel, numWarps)), speller(kernel.getContext()), numWarps(numWarps) {
    for (auto &[dot, layouts] : plan.dots)
      for (mlir::Attribute spelling : layouts.spellings)
        speller.prefer(spelling);
  }

  void run(tt::FuncOp kernel) {
    llvm::SmallVector<Operation *> ops;
    kernel.getBody()->walk<mlir::WalkOrder::PreOrder>([&](Operation *op) { ops.push_back(op); });
    llvm::SmallVector<Operation *> originals;
    for (Operation *op : ops) {
      if (op->getNumResults() > 0 && isTile(op->getResultTypes().front()) &&
          plan.free.contains(op->getResult(0)))
        originals.push_back(op);
      else
        rewrite(op);
    }
    for (Operation *op : llvm::reverse(originals))
      op->erase();
  }

private:
  mlir::RankedTensorType typeFor(Value tile, const LinearLayout &layout) {
    if (layout.registerCount() > maxElementsPerThread)
      throw Error(rules::resources, originOf(tile.getLoc()).span(),
                  format("each thread would hold {0} elements of this tile, and the limit is {1}; "
                         "use a smaller block or more warps",
                         layout.registerCount(), maxElementsPerThread));
    return speller.withLayout(tile.getType(), layout);
  }

  LinearLayout current(Value tile) const { return layoutOf(tile.getType(), numWarps); }

  void setLayout(mlir::ValueRange values, const LinearLayout &layout) {
    for (Value value : values)
      if (isTile(value.getType()))
        value.setType(typeFor(value, layout));
  }

  void require(llvm::MutableArrayRef<mlir::OpOperand> operands, const LinearLayout &layout) {
    for (mlir::OpOperand &operand : operands)
      if (isTile(operand.get().getType()))
        operand.set(provide(operand.get(), layout, operand.getOwner()));
  }

  /// Makes an elementwise op, a shape op, a scan or an access work in `layout`.
  void workIn(Operation *op, const LinearLayout &layout) {
    std::optional<BitMap> source = sourceMapOf(op);
    require(op->getOpOperands(), source ? layout.mapped(*source) : layout);
    setLayout(op->getResults(), layout);
  }

  /// The layout of the first of some operands that has one.
  LinearLayout inputLayout(llvm::ArrayRef<mlir::OpOperand> operands) const {
    for (const mlir::OpOperand &operand : operands)
      if (plan.tiles.contains(operand.get()))
        return plan.tiles.at(operand.get());
    return defaultLayout(operands.front().get().getType(), numWarps);
  }

  /// For operands that an op can take in any layout, as long as they agree.
  void takeAsTheyAre(llvm::MutableArrayRef<mlir::OpOperand> operands) {
    require(operands, inputLayout(operands));
  }

  void rewrite(Operation *op) {
    if (auto access = plan.accesses.find(op); access != plan.accesses.end())
      return workIn(op, access->second);
    if (auto dot = llvm::dyn_cast<tt::DotOp>(op))
      return rewriteDot(dot);
    if (auto reduce = llvm::dyn_cast<tt::ReduceOp>(op)) {
      takeAsTheyAre(op->getOpOperands());
      return setLayout(op->getResults(), current(op->getOperand(0)).mapped(reductionMap(reduce)));
    }
    if (llvm::isa<tt::UnsplatOp, tt::PrintOp, tt::AssertOp>(op)) {
      for (mlir::OpOperand &operand : op->getOpOperands())
        takeAsTheyAre(operand);
      return;
    }
    if (auto gather = llvm::dyn_cast<tt::GatherOp>(op)) {
      takeAsTheyAre(gather.getSrcMutable());
      require(gather.getIndicesMutable(), plan.tiles.at(gather));
      return setLayout(gather.getResult(), plan.tiles.at(gather));
    }
    if (auto histogram = llvm::dyn_cast<tt::HistogramOp>(op)) {
      takeAsTheyAre(op->getOpOperands());
      return setLayout(histogram.getResult(), plan.tiles.at(histogram));
    }
    if (llvm::isa<mlir::scf::SCFDialect>(op->getDialect()))
      return rewriteHandovers(op);
    if (op->getNumResults() > 0 && isTile(op->getResultTypes().front()))
      workIn(op, plan.tiles.at(op->getResult(0)));
  }

  /// An operand that turns into two values, an argument and a result, gives both one layout.
  void rewriteHandovers(Operation *op) {
    llvm::DenseMap<mlir::OpOperand *, LinearLayout> chosen;
    for (auto [operand, target] : handoversOf(op)) {
      if (!isTile(target.getType()))
        continue;
      const LinearLayout &layout = chosen.try_emplace(operand, plan.tiles.at(target)).first->second;
      setLayout(target, layout);
      require(*operand, layout);
    }
  }

  void rewriteDot(tt::DotOp dot) {
    const DotLayouts &layouts = plan.dots[dot];
    require(dot.getCMutable(), layouts.operands[2]);
    setLayout(dot.getResult(), layouts.operands[2]);
    // Both operands are written to shared memory before either is read, so one barrier serves both.
    std::array<Value, 2> staged;
    for (int operand : {0, 1})
      staged[operand] = stage(dot->getOperand(operand), layouts.operands[operand], dot);
    for (int operand : {0, 1}) {
      Value tile = dot->getOperand(operand);
      const LinearLayout &layout = layouts.operands[operand];
      if (!staged[operand]) {
        require(dot->getOpOperand(operand), layout);
        continue;
      }
      bool resident = layout.registerCount() * tt::elementBytes(tile.getType()) <= maxResidentBytes;
      mlir::OpBuilder builder(resident ? placeFor(tile, dot) : dot);
      dot->setOperand(operand, ttg::LocalLoadOp::create(builder, dot.getLoc(),
                                                        typeFor(tile, layout), staged[operand]));
    }
  }

  /// Puts a dot's operand into shared memory, unless it can be had in `layout` without.
  Value stage(Value tile, const LinearLayout &layout, Operation *dot) {
    if (plan.free.contains(tile) || current(tile) == layout)
      return {};
    auto type = llvm::cast<mlir::RankedTensorType>(tile.getType());
    BitMap placement = choosePlacement(current(tile), layout, tt::elementBytes(type));
    mlir::OpBuilder builder(placeFor(tile, dot));
    return ttg::LocalAllocOp::create(builder, dot->getLoc(), sharedType(type, placement), tile);
  }

  /// Before `user`, or before the outermost loop around it that does not compute `tile`.
  static Operation *placeFor(Value tile, Operation *user) {
    Operation *place = user;
    for (Operation *op = user; op->getBlock() != tile.getParentBlock();) {
      op = op->getParentOp();
      if (llvm::isa<mlir::LoopLikeOpInterface>(op))
        place = op;
    }
    return place;
  }

  Value provide(Value tile, const LinearLayout &layout, Operation *user) {
    mlir::RankedTensorType type = typeFor(tile, layout);
    if (plan.free.contains(tile))
      return recompute(llvm::cast<mlir::OpResult>(tile), layout, type);
    if (tile.getType() == type)
      return tile;
    Operation *place = placeFor(tile, user);
    // Users come in program order, so an earlier conversion in an enclosing block dominates.
    llvm::SmallVector<Value, 1> &made = copies[{tile, type}];
    for (Value copy : made)
      if (copy.getParentBlock()->findAncestorOpInBlock(*place))
        return copy;
    mlir::OpBuilder builder(place);
    return made.emplace_back(ttg::ConvertLayoutOp::create(builder, user->getLoc(), type, tile));
  }

  Value recompute(mlir::OpResult tile, const LinearLayout &layout, mlir::Type type) {
    if (auto found = copies.find({tile, type}); found != copies.end())
      return found->second.front();
    Operation *copy = mlir::OpBuilder(tile.getOwner()).clone(*tile.getOwner());
    workIn(copy, layout);
    if (auto constant = llvm::dyn_cast<mlir::arith::ConstantOp>(copy))
      constant.setValueAttr(llvm::cast<mlir::DenseElementsAttr>(constant.getValue())
                                .resizeSplat(llvm::cast<mlir::ShapedType>(type)));
    return copies[{tile, type}].emplace_back(copy->getResult(tile.getResultNumber()));
  }

  LayoutPlan plan;
  Speller speller;
  int numWarps;
  llvm::DenseMap<std::pair<Value, mlir::Type>, llvm::SmallVector<Value, 1>> copies;
};

} // namespace

void assignLayouts(tt::FuncOp kernel, const Target &target) {
  Rewriter(kernel, target.numWarps).run(kernel);
}

} // namespace tilescope::gpu
