#include "compiler/runtime/probe/Shadow.h"

#include "compiler/dialects/Shapes.h"

namespace tilescope::runtime::shadow {
namespace {

using mlir::Operation;
using mlir::Value;
using Values = llvm::SmallVector<Value>;

bool holdsFloats(Value value) {
  return llvm::isa<mlir::FloatType>(mlir::getElementTypeOrSelf(value.getType()));
}

Values floatsOf(mlir::ValueRange values) { return llvm::filter_to_vector<6>(values, holdsFloats); }

mlir::Type wideType(Value value) {
  return withElement(value.getType(), mlir::Float64Type::get(value.getContext()));
}

/// What it does depends on the bits of a dtype, or is not arithmetic, so fp64 cannot repeat it.
bool isOpaque(Operation *op) {
  auto visit = [](Operation *inner) {
    auto call = llvm::dyn_cast<typed::LibdeviceOp>(inner);
    bool readsBits =
        llvm::isa<typed::BitcastOp>(inner) ||
        (call && (call.getSymbol().contains("_as_") || call.getSymbol().contains("nextafter")));
    return readsBits || !mlir::isMemoryEffectFree(inner) ? mlir::WalkResult::interrupt()
                                                         : mlir::WalkResult::advance();
  };
  return op->walk(visit).wasInterrupted();
}

bool onlyMoves(Operation *op) {
  using namespace typed;
  return llvm::isa<SplatOp, BroadcastOp, ExpandDimsOp, ReshapeOp, TransOp, JoinOp, SplitOp, HintOp,
                   GatherOp>(op);
}

/// The number that the source spells, before it took a dtype.
double exactValue(typed::ConstantOp constant) {
  double written = 0;
  if (constant.getLiteral() && !constant.getLiteral()->getAsDouble(written))
    return written;
  return llvm::cast<mlir::FloatAttr>(constant.getValue()).getValueAsDouble();
}

class Shadower {
public:
  explicit Shadower(ShadowedKernel &result) : result(result), builder(result.op->getContext()) {
    mlir::Block &body = result.op->getRegion(0).front();
    std::vector<Operation *> ops = opsOf(body);
    builder.setInsertionPointToStart(&body);
    for (Value parameter : floatsOf(body.getArguments()))
      shadows[parameter] = widen(parameter);
    shadowAll(ops);
  }

private:
  static std::vector<Operation *> opsOf(mlir::Block &block) {
    auto ops = llvm::make_pointer_range(block.without_terminator());
    return {ops.begin(), ops.end()};
  }

  void shadowAll(const std::vector<Operation *> &ops) {
    for (Operation *op : ops) {
      builder.setInsertionPointAfter(op);
      if (llvm::isa<typed::IfOp, typed::ForOp, typed::WhileOp>(op))
        shadowControl(op);
      else if (llvm::isa<typed::LoadOp, typed::StoreOp, typed::AtomicOp>(op))
        shadowAccess(op);
      else
        shadowArithmetic(op);
    }
  }

  Value widen(Value real) {
    return typed::CastOp::create(builder, real.getLoc(), wideType(real), real,
                                 typed::CastReason::Builtin, nullptr);
  }

  Values shadowsOf(mlir::ValueRange reals) {
    return llvm::map_to_vector<6>(floatsOf(reals), [&](Value real) { return shadows.at(real); });
  }

  /// A copy of the op in fp64, on the shadows of its operands or on their real values.
  Operation *repeat(Operation *op, bool onShadows) {
    mlir::IRMapping mapping;
    op->walk([&](Operation *inner) {
      for (Value operand : floatsOf(inner->getOperands()))
        if (!op->isAncestor(operand.getParentBlock()->getParentOp()) && !mapping.contains(operand))
          mapping.map(operand, onShadows ? shadows.at(operand) : widen(operand));
    });
    Operation *copy = builder.clone(*op, mapping);
    copy->walk([&](Operation *inner) {
      if (auto constant = llvm::dyn_cast<typed::ConstantOp>(inner);
          constant && holdsFloats(constant))
        constant.setValueAttr(builder.getF64FloatAttr(exactValue(constant)));
      Values made = floatsOf(inner->getResults());
      for (mlir::Region &region : inner->getRegions())
        llvm::append_range(made, floatsOf(region.getArguments()));
      for (Value value : made)
        value.setType(wideType(value));
    });
    return copy;
  }

  Value mark(Marker marker, mlir::Location location, Values operands, Value like) {
    llvm::erase(operands, Value());
    Operation *op =
        mlir::UnrealizedConversionCastOp::create(builder, location, wideType(like), operands);
    result.markers.insert({op, marker});
    return op->getResult(0);
  }

  Value observe(Operation *op, Value real, Value shadow, Value local) {
    Values operands{real, shadow, local};
    llvm::append_range(operands, floatsOf(op->getOperands()));
    return mark({Marker::Kind::Observe, op}, real.getLoc(), operands, real);
  }

  void shadowArithmetic(Operation *op) {
    Values reals = floatsOf(op->getResults());
    if (reals.empty())
      return;
    if (isOpaque(op)) {
      for (Value real : reals)
        shadows[real] = widen(real);
      return;
    }
    Operation *twin = repeat(op, /*onShadows=*/true);
    Operation *local = onlyMoves(op) ? nullptr : repeat(op, /*onShadows=*/false);
    for (Value real : reals) {
      unsigned i = llvm::cast<mlir::OpResult>(real).getResultNumber();
      shadows[real] =
          local ? observe(op, real, twin->getResult(i), local->getResult(i)) : twin->getResult(i);
    }
  }

  void shadowAccess(Operation *op) {
    using enum Marker::Kind;
    mlir::Location location = op->getLoc();
    if (auto load = llvm::dyn_cast<typed::LoadOp>(op); load && holdsFloats(load)) {
      Value wide = widen(load);
      Value stored = mark({Load}, location, {load.getPointer(), wide, load.getMask()}, load);
      shadows[load] = observe(op, load, stored, wide);
    }
    if (auto store = llvm::dyn_cast<typed::StoreOp>(op); store && holdsFloats(store.getValue())) {
      Value real = store.getValue(), shadow = shadows.at(real);
      mark({Store}, location, {store.getPointer(), shadow, store.getMask()}, real);
      mark({Observe, op}, location, {real, shadow, widen(real), real}, real);
    }
    auto atomic = llvm::dyn_cast<typed::AtomicOp>(op);
    if (!atomic || !holdsFloats(atomic))
      return;
    shadows[atomic] = widen(atomic);
    if (atomic.getKind() != typed::AtomicKind::Add)
      return;
    // The sum that memory now holds, computed again so that its rounding can be seen.
    Value real = atomic.getValue(), pointer = atomic.getPointer(), mask = atomic.getMask();
    auto sum = typed::BinaryOp::create(builder, location, real.getType(), typed::BinaryKind::Add,
                                       atomic, real);
    Value shadow = mark({Add}, location, {pointer, shadows.at(real), mask}, real);
    Value seen = observe(sum, sum, shadow, repeat(sum, /*onShadows=*/false)->getResult(0));
    // An observation may add the rounding error to the shadow, and memory has to follow.
    auto change = typed::BinaryOp::create(builder, location, seen.getType(), typed::BinaryKind::Sub,
                                          seen, shadow);
    mark({Add}, location, {pointer, change, mask}, real);
  }

  /// Replaces the op by one that also carries the shadow of each float that it carries.
  void shadowControl(Operation *op) {
    Values reals = floatsOf(op->getResults());
    mlir::OperationState state(op->getLoc(), op->getName(), op->getOperands(), op->getResultTypes(),
                               op->getAttrs());
    state.addOperands(shadowsOf(op->getOperands()));
    state.addTypes(llvm::map_to_vector(reals, wideType));
    for (mlir::Region &region : op->getRegions()) {
      mlir::Block &block = region.front();
      for (Value argument : floatsOf(block.getArguments()))
        shadows[argument] = block.addArgument(wideType(argument), argument.getLoc());
      shadowAll(opsOf(block));
      Operation *yield = block.getTerminator();
      yield->insertOperands(yield->getNumOperands(), shadowsOf(yield->getOperands()));
      state.addRegion()->takeBody(region);
    }
    builder.setInsertionPoint(op);
    Operation *wider = builder.create(state);
    mlir::ValueRange kept = wider->getResults().take_front(op->getNumResults());
    for (auto [real, shadow] :
         llvm::zip(floatsOf(kept), wider->getResults().drop_front(kept.size())))
      shadows[real] = shadow;
    op->replaceAllUsesWith(kept);
    op->erase();
  }

  ShadowedKernel &result;
  mlir::OpBuilder builder;
  llvm::DenseMap<Value, Value> shadows;
};

} // namespace

ShadowedKernel::ShadowedKernel(Operation *kernel) : op(kernel->clone()) {
  Shadower shadower(*this);
}

} // namespace tilescope::runtime::shadow
