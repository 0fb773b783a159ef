// Reductions and scans.

#include "compiler/frontend/kernel/Bundle.h"
#include "compiler/frontend/triton/Builtin.h"

namespace tilescope::frontend::triton {
namespace {

using typed::BinaryKind;
using typed::CastReason;
using typed::Predicate;

/// Emits the combination of two elements of each input, given the earlier ones and then the later.
using Combine = llvm::function_ref<Tiles(const Tiles &)>;

void fillRegion(Builder &builder, mlir::Operation *op, Combine combine) {
  mlir::Block *outer = builder.block();
  mlir::Block *block = builder.newBlock();
  Tiles arguments;
  for (int side = 0; side < 2; ++side)
    for (mlir::Value input : op->getOperands())
      arguments.push_back(
          block->addArgument(mlir::getElementTypeOrSelf(input), builder.location()));
  builder.enter(block);
  Tiles results = combine(arguments);
  builder.adopt(op->getRegion(0), block, results);
  builder.enter(outer);
}

llvm::ArrayRef<int64_t> shapeOfInputs(const Call &call, const Tiles &inputs) {
  if (inputs.empty() || !isTile(inputs[0].getType()))
    call.refuse("takes a tile, not a scalar");
  llvm::ArrayRef<int64_t> shape = shapeOf(inputs[0].getType());
  if (llvm::any_of(inputs, [&](mlir::Value input) { return shapeOf(input.getType()) != shape; }))
    call.refuse("takes tiles of one shape");
  return shape;
}

Tiles reduce(Call &call, Tiles inputs, Combine combine) {
  Builder &builder = call.builder;
  size_t rank = shapeOfInputs(call, inputs).size();
  int axis = call.has("axis") ? call.axis(call.integer("axis"), rank) : 0;
  llvm::SmallVector<mlir::Type> types;
  for (mlir::Value &input : inputs) {
    if (!call.has("axis"))
      input = builder.reshape(input, {elementCount(input.getType())});
    Shape shape(shapeOf(input.getType()));
    shape.erase(shape.begin() + axis);
    types.push_back(tileOrScalar(shape, mlir::getElementTypeOrSelf(input)));
  }
  auto op = builder.create<typed::ReduceOp>(types, inputs, static_cast<uint32_t>(axis));
  fillRegion(builder, op, combine);
  Tiles results = op.getResults();
  if (call.flag("keep_dims"))
    for (mlir::Value &result : results)
      result = call.has("axis") ? builder.expandDims(result, axis)
                                : builder.emit(builder.termOf(result), Shape(rank, 1));
  return results;
}

Tiles scan(Call &call, const Tiles &inputs, Combine combine) {
  int axis =
      call.axis(call.has("axis") ? call.integer("axis") : 0, shapeOfInputs(call, inputs).size());
  auto op = call.builder.create<typed::ScanOp>(mlir::ValueRange(inputs).getTypes(), inputs,
                                               static_cast<uint32_t>(axis), call.flag("reverse"));
  fillRegion(call.builder, op, combine);
  return op.getResults();
}

auto combining(Builder &builder, BinaryKind kind) {
  return
      [&builder, kind](const Tiles &pair) { return Tiles{builder.binary(kind, pair[0], pair[1])}; };
}

Term numbersIn(const Call &call) {
  Term input = call.tile("input");
  call.semantics.numericType(input, call.name());
  return input;
}

Tiles callCombiner(Call &call, const Tiles &elements) {
  auto *function = call["combine_fn"].value.getIf<JitFunction>();
  if (!function)
    call.refuse("needs a function with @triton.jit as `combine_fn`");
  Arguments args;
  args.span = call.arguments.span;
  for (mlir::Value element : elements)
    args.add(element);
  Value returned = call.kernel.callJit(*function, args);
  Tiles results = tilesIn(returned);
  llvm::ArrayRef<mlir::Value> expected = llvm::ArrayRef(elements).take_front(elements.size() / 2);
  // Triton's IR has no signedness, so the results take that of the inputs.
  for (auto [result, model] : llvm::zip(results, expected))
    if (result.getType().isInteger() &&
        model.getType().isInteger(result.getType().getIntOrFloatBitWidth()))
      result = call.builder.bitcast(result, *typed::dtypeOf(model.getType()));
  if (!llvm::equal(mlir::ValueRange(results).getTypes(), mlir::ValueRange(expected).getTypes()))
    call.refuse(format("needs `{0}` to return {1}, and it returns {2}", function->function.name,
                       describe(Value::tuple({expected.begin(), expected.end()})),
                       describe(returned)));
  return results;
}

template <bool IsScan>
Value withUsersFunction(Call &call) {
  const Value &input = call["input"].value;
  if (!input.isTile() && !llvm::all_of(input.items(), std::mem_fn(&Value::isTile)))
    call.refuse("takes a tile or a tuple of tiles");
  auto combine = [&](const Tiles &elements) { return callCombiner(call, elements); };
  Tiles results =
      IsScan ? scan(call, tilesIn(input), combine) : reduce(call, tilesIn(input), combine);
  return input.isTile() ? Value(results[0]) : Value::tuple({results.begin(), results.end()});
}

mlir::Value summands(const Call &call, const Term &input) {
  if (call.has("dtype")) {
    Term converted = call.semantics.cast(input, call.semantics.elementTypeOf(call["dtype"]),
                                         {CastReason::Written});
    call.semantics.numericType(converted, call.name());
    return converted.tile;
  }
  DType dtype = *input.dtype();
  if (isFloat(dtype) || bitWidth(dtype) >= 32)
    return input.tile;
  return call.semantics
      .cast(input, *integerDType(32, isSignedInteger(dtype)),
            {CastReason::Builtin, rule::narrowSum.name})
      .tile;
}

Value sum(Call &call) {
  return reduce(call, {summands(call, numbersIn(call))},
                combining(call.builder, BinaryKind::Add))[0];
}

Value cumulativeSum(Call &call) {
  mlir::Value input = summands(call, call.semantics.widenBf16(numbersIn(call)));
  return scan(call, {input}, combining(call.builder, BinaryKind::Add))[0];
}

Value cumulativeProduct(Call &call) {
  return scan(call, {call.semantics.widenBf16(numbersIn(call)).tile},
              combining(call.builder, BinaryKind::Mul))[0];
}

template <BinaryKind Kind>
Value bitwise(Call &call) {
  Term input = numbersIn(call);
  if (isFloat(*input.dtype()))
    call.refuse(format("takes integers, not {0}", nameOf(*input.dtype())));
  return reduce(call, {input.tile}, combining(call.builder, Kind))[0];
}

/// The extreme values and where they are.
Tiles locate(Call &call, bool isMaximum, bool prefersLeft) {
  Builder &builder = call.builder;
  Term input = call.semantics.widenBf16(numbersIn(call));
  int axis = call.axis(call.integer("axis"), input.shape().size());
  mlir::Value positions =
      builder.emit(builder.termOf(builder.positionsAlong(input.shape(), axis)), input.shape());
  return reduce(call, {input.tile, positions}, [&](const Tiles &parts) {
    mlir::Value wins =
        builder.compare(isMaximum ? Predicate::Gt : Predicate::Lt, parts[0], parts[2]);
    if (prefersLeft) {
      mlir::Value ties = builder.compare(Predicate::Eq, parts[0], parts[2]);
      mlir::Value isEarlier = builder.compare(Predicate::Lt, parts[1], parts[3]);
      wins = builder.binary(BinaryKind::Or, wins, builder.binary(BinaryKind::And, ties, isEarlier));
    }
    return Tiles{builder.select(wins, parts[0], parts[2]),
                 builder.select(wins, parts[1], parts[3])};
  });
}

template <bool IsMaximum>
Value extremum(Call &call) {
  if (call.flag("return_indices")) {
    Tiles found = locate(call, IsMaximum, call.flag("return_indices_tie_break_left", true));
    return Value::tuple({found[0], found[1]});
  }
  Term input = call.semantics.widenBf16(numbersIn(call));
  if (DType dtype = *input.dtype(); bitWidth(dtype) < 32)
    input = call.semantics.cast(input, isFloat(dtype) ? DType::Fp32 : DType::I32,
                                {CastReason::Builtin, rule::narrowExtremum.name});
  return reduce(call, {input.tile},
                combining(call.builder, IsMaximum ? BinaryKind::Max : BinaryKind::Min))[0];
}

template <bool IsMaximum>
Value positionOfExtremum(Call &call) {
  return locate(call, IsMaximum, call.flag("tie_break_left", true))[1];
}

} // namespace

llvm::ArrayRef<BuiltinEntry> reductionBuiltins() {
  constexpr std::string_view ofExtremum =
      "input axis? return_indices? return_indices_tie_break_left? keep_dims?";
  static constexpr BuiltinEntry table[] = {
      {"reduce", "input axis combine_fn keep_dims?", withUsersFunction<false>, alsoMethod},
      {"associative_scan", "input axis combine_fn reverse?", withUsersFunction<true>, alsoMethod},
      {"sum", "input axis? keep_dims? dtype?", sum, alsoMethod},
      {"xor_sum", "input axis? keep_dims?", bitwise<BinaryKind::Xor>, alsoMethod},
      {"reduce_or", "input axis keep_dims?", bitwise<BinaryKind::Or>, alsoMethod},
      {"max", ofExtremum, extremum<true>, alsoMethod},
      {"min", ofExtremum, extremum<false>, alsoMethod},
      {"argmax", "input axis tie_break_left? keep_dims?", positionOfExtremum<true>, alsoMethod},
      {"argmin", "input axis tie_break_left? keep_dims?", positionOfExtremum<false>, alsoMethod},
      {"cumsum", "input axis? reverse? dtype?", cumulativeSum, alsoMethod},
      {"cumprod", "input axis? reverse?", cumulativeProduct, alsoMethod},
  };
  return table;
}

} // namespace tilescope::frontend::triton
