// Builtins that rearrange the elements of tiles.

#include "compiler/frontend/kernel/Bundle.h"
#include "compiler/frontend/triton/Builtin.h"

namespace tilescope::frontend::triton {
namespace {

Value reshapeTo(Call &call, const Term &input, llvm::ArrayRef<int64_t> shape) {
  call.semantics.checkShape(shape);
  if (shape.empty() && !holds(Rule::ScalarReshape, call.kernel.dialect()))
    call.refuse("cannot give a scalar in " + call.semantics.releaseName());
  if (input.shape().empty() && !shape.empty())
    call.refuse("takes a tile, not a scalar; index it with `[None]`");
  if (mlir::ShapedType::getNumElements(shape) != elementCount(input.type()))
    call.refuse(format("keeps the number of elements, so {0} cannot take the shape {1}",
                       typed::spell(input.type()), reprOf(Value::tupleOf(shape))));
  return call.builder.reshape(input.tile, shape);
}

Value reshape(Call &call) { return reshapeTo(call, call.tile("input"), call.integers("shape")); }

Value ravel(Call &call) {
  Term input = call.tile("x");
  return reshapeTo(call, input, {elementCount(input.type())});
}

Value item(Call &call) { return reshapeTo(call, call.tile("input"), {}); }

Value broadcastTo(Call &call) {
  Shape shape = call.integers("shape");
  call.semantics.checkShape(shape);
  return call.semantics.emitAs({call.tile("input").tile, call.arguments.span}, shape);
}

Value broadcast(Call &call) {
  Tiles both = call.semantics.emitTogether({call.tile("input"), call.tile("other")});
  return Value::tuple({both[0], both[1]});
}

Value expandDims(Call &call) {
  mlir::Value value = call.builder.emit(call.term("input"));
  Shape given = call.integers("axis");
  std::set<int> axes;
  for (int64_t axis : given)
    if (!axes.insert(call.axis(axis, shapeOf(value.getType()).size() + given.size())).second)
      call.refuse("is given one axis twice");
  for (int axis : axes)
    value = call.builder.expandDims(value, axis);
  return value;
}

Value permute(Call &call) {
  Term input = call.tile("input");
  Shape dims = call.integers("dims");
  Shape identity =
      llvm::to_vector<4>(llvm::seq<int64_t>(static_cast<int64_t>(input.shape().size())));
  bool isForMatrices =
      call.builtin.name == "trans" && holds(Rule::MatrixTrans, call.kernel.dialect());
  if (isForMatrices &&
      (dims.empty() ? identity.size() != 2 : call["dims"].value.items().front().isTuple()))
    call.refuse(format("needs the axes of {0} as separate arguments in {1}",
                       typed::spell(input.type()), call.semantics.releaseName()));
  if (dims.empty() && call.builtin.name == "trans" && identity.size() >= 2) {
    dims = identity;
    std::swap(dims[dims.size() - 2], dims.back());
  }
  if (dims.empty() || !std::ranges::is_permutation(dims, identity))
    call.refuse(
        format("needs an order of the axes of {0}, each named once", typed::spell(input.type())));
  return call.builder.transpose(input.tile, llvm::to_vector_of<int32_t>(dims));
}

/// The two inputs along a new last axis.
mlir::Value stack(Call &call, const char *first, const char *second) {
  Term a = call.tile(first);
  Term b = call.tile(second);
  // Triton's IR has no signedness, so the second takes the first's.
  if (a.dtype() && b.dtype() && isInteger(*a.dtype()) && isInteger(*b.dtype()) &&
      bitWidth(*a.dtype()) == bitWidth(*b.dtype()))
    b = call.semantics.bitcast(b, a.element());
  if (a.element() != b.element())
    call.refuse(format("does not promote, and is given {0} and {1}", typed::spell(a.element()),
                       typed::spell(b.element())));
  Shape shape = call.semantics.commonShape(a.shape(), b.shape());
  Shape joined = shape;
  joined.push_back(2);
  call.semantics.checkShape(joined);
  if (shape.empty())
    shape = {1};
  mlir::Value lhs = call.builder.emit(a, shape);
  return call.builder.reshape(call.builder.join(lhs, call.builder.emit(b, shape)), joined);
}

Value interleave(Call &call) {
  mlir::Value pairs = stack(call, "a", "b");
  Shape shape(shapeOf(pairs.getType()));
  if (shape.size() > 1) {
    shape.pop_back();
    shape.back() *= 2;
  }
  return call.builder.reshape(pairs, shape);
}

Value concatenate(Call &call) {
  Shape shape(call.tile("input").shape());
  bool isOrdered = !call.flag("can_reorder");
  if (isOrdered && !call.follows(Rule::OrderedCat))
    call.refuse("needs `can_reorder=True` in " + call.semantics.releaseName());
  if (call.tile("other").shape() != llvm::ArrayRef(shape) || (!isOrdered && shape.size() != 1))
    call.refuse(isOrdered ? "takes two tiles of one shape"
                          : "takes two tiles of one length and one axis");
  int axis = call.axis(isOrdered && call.has("dim") ? call.integer("dim") : 0, shape.size());
  auto order = llvm::to_vector(llvm::seq(static_cast<int32_t>(shape.size())));
  order.insert(order.begin() + axis, static_cast<int32_t>(shape.size()));
  shape[axis] *= 2;
  return call.builder.reshape(call.builder.transpose(stack(call, "input", "other"), order), shape);
}

Value gather(Call &call) {
  Term source = call.tile("src");
  Term index = call.tile("index");
  if (!index.dtype() || isFloat(*index.dtype()))
    call.refuse(format("takes integers as `index`, not {0}", typed::spell(index.type())));
  int axis = call.axis(call.integer("axis"), source.shape().size());
  Shape shape(source.shape());
  if (index.shape().size() == shape.size())
    shape[axis] = index.shape()[axis];
  if (index.shape() != llvm::ArrayRef(shape))
    call.refuse(format(
        "needs `index` to have the shape of `src` except along axis {0}, and is given {1} and {2}",
        axis, typed::spell(source.type()), typed::spell(index.type())));
  return call.builder
      .create<typed::GatherOp>(tileOrScalar(shape, source.element()), source.tile, index.tile,
                               static_cast<uint32_t>(axis))
      .getResult();
}

Value split(Call &call) {
  Term input = call.tile("a");
  if (input.shape().empty() || input.shape().back() != 2)
    call.refuse(
        format("needs a last axis of size 2, and is given {0}", typed::spell(input.type())));
  mlir::Value pairs =
      input.shape().size() == 1 ? call.builder.expandDims(input.tile, 0) : input.tile;
  mlir::Type half = tileOrScalar(shapeOf(pairs.getType()).drop_back(), input.element());
  auto op = call.builder.create<typed::SplitOp>(half, half, pairs);
  llvm::ArrayRef<int64_t> shape = input.shape().drop_back();
  return Value::tuple(
      {call.builder.reshape(op.getLhs(), shape), call.builder.reshape(op.getRhs(), shape)});
}

} // namespace

llvm::ArrayRef<BuiltinEntry> shapeBuiltins() {
  static constexpr BuiltinEntry table[] = {
      {"reshape", "input *shape can_reorder?", reshape, alsoMethod},
      {"view", "input *shape", reshape, alsoMethod},
      {"ravel", "x can_reorder?", ravel, alsoMethod},
      {"item", "input", item, alsoMethod},
      {"broadcast_to", "input *shape", broadcastTo, alsoMethod},
      {"broadcast", "input other", broadcast},
      {"expand_dims", "input axis", expandDims, alsoMethod},
      {"trans", "input *dims", permute, alsoMethod},
      {"permute", "input *dims", permute, alsoMethod},
      {"join", "a b", [](Call &call) { return Value(stack(call, "a", "b")); }},
      {"interleave", "a b", interleave},
      {"cat", "input other can_reorder? dim?", concatenate},
      {"split", "a", split, alsoMethod},
      {"gather", "src index axis", gather, alsoMethod},
  };
  return table;
}

} // namespace tilescope::frontend::triton
