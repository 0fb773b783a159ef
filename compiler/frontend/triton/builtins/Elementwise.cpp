// Making tiles, converting them, and choosing between their elements.

#include "compiler/frontend/kernel/Bundle.h"
#include "compiler/frontend/triton/Builtin.h"

#include "llvm/Support/SaveAndRestore.h"

namespace tilescope::frontend::triton {
namespace {

using syntax::BinaryOperator;
using typed::BinaryKind;
using typed::CastReason;

template <typename Op>
Value gridQuery(Call &call) {
  int64_t axis = call.integer("axis");
  if (axis < 0 || axis > 2)
    call.refuse(format("takes the axis 0, 1 or 2, not {0}", axis));
  return call.builder.create<Op>(call.builder.typeOf(DType::I32), static_cast<uint32_t>(axis))
      .getResult();
}

Value arange(Call &call) {
  int64_t start = call.integer("start");
  int64_t end = call.integer("end");
  if (start < 0 || end > INT32_MAX || end <= start)
    call.refuse(format("needs 0 <= start < end < 2**31, and is given {0} and {1}", start, end));
  call.semantics.checkShape({end - start});
  return call.builder.arange(static_cast<int32_t>(start), end - start);
}

mlir::Value filled(Call &call, llvm::ArrayRef<int64_t> shape, const Operand &value,
                   mlir::Type element) {
  call.semantics.checkShape(shape);
  std::optional<DType> dtype = typed::dtypeOf(element);
  if (!value.value.isTile() && !dtype)
    call.refuse("cannot fill a tile of pointers with a number");
  if (!value.value.isTile()) {
    Term literal = call.semantics.literalAs(value, *dtype);
    literal.literal.clear();
    return call.builder.emit(literal, shape);
  }
  Term scalar = call.semantics.termOf(value);
  if (!scalar.shape().empty())
    call.refuse(format("fills a tile with a scalar, not with {0}", describe(value.value)));
  return call.builder.emit(call.semantics.cast(scalar, element, {CastReason::Written}), shape);
}

Value full(Call &call) {
  if (call["shape"].value.isNumber())
    call.refuse(format("takes its shape as a tuple: ({0},)", reprOf(call["shape"].value)));
  Operand value = call.builtin.name == "zeros" ? Operand{0, call.arguments.span} : call["value"];
  value.span = value.value.isTile() ? value.span : call.arguments.span;
  return filled(call, call.integers("shape"), value, call.semantics.elementTypeOf(call["dtype"]));
}

Value zerosLike(Call &call) {
  Term model = call.tile("input");
  return filled(call, model.shape(), {0, call.arguments.span}, model.element());
}

Value cast(Call &call) {
  Term input = call.term("input");
  mlir::Type element = call.semantics.elementTypeOf(call["dtype"]);
  if (call.flag("bitcast"))
    return call.builder.emit(call.semantics.bitcast(input, element));
  Conversion conversion{CastReason::Written};
  if (input.element() != element && call.has("fp_downcast_rounding")) {
    if (call.choice("fp_downcast_rounding", {"rtne", "rtz"}) == 1)
      conversion.rounding = typed::Rounding::TowardZero;
    std::optional<DType> from = input.dtype();
    std::optional<DType> to = typed::dtypeOf(element);
    if (!from || !to || !isFloat(*from) || !isFloat(*to) || bitWidth(*to) >= bitWidth(*from))
      call.refuse("takes `fp_downcast_rounding` only when it narrows a float to a float");
  }
  return call.builder.emit(call.semantics.cast(input, element, conversion));
}

Value where(Call &call) {
  Term condition = call.semantics.toCondition(call.term("condition"));
  Term x = call.term("x");
  Term y = call.term("y");
  if (x.dtype() && y.dtype())
    std::tie(x, y) = call.semantics.meet(call["x"], call["y"], {call.name()});
  else if (x.element() != y.element())
    call.refuse(format("cannot choose between {0} and {1}", typed::spell(x.element()),
                       typed::spell(y.element())));
  Tiles operands = call.semantics.emitTogether({condition, x, y});
  return call.builder.select(operands[0], operands[1], operands[2]);
}

template <BinaryOperator Op>
Value asOperator(Call &call) {
  llvm::SaveAndRestore checked(call.semantics.checksOverflow,
                               call.semantics.checksOverflow &&
                                   call.flag("sanitize_overflow", true));
  return call.semantics.binary(Op, call["x"], call["y"]);
}

template <syntax::BoolOperator Op>
Value logical(Call &call) {
  return call.semantics.logical(Op, call["self"], call["other"]);
}

template <bool IsMaximum>
Value extremum(Call &call) {
  return call.semantics.extremum(IsMaximum, propagatesNan(call), call["x"], call["y"]);
}

std::vector<Term> clampOperands(Call &call) {
  Semantics &semantics = call.semantics;
  Meeting meeting{call.name(), false};
  if (call.follows(Rule::WeakEverywhere))
    return semantics.meetAll({call["x"], call["min"], call["max"]}, meeting);
  Term x = semantics.widenBf16(call.term("x"));
  Term low = semantics.widenBf16(call.term("min"));
  Term high = semantics.widenBf16(call.term("max"));
  std::tie(low, high) = semantics.meet(low, high, meeting);
  std::tie(x, low) = semantics.meet(x, low, meeting);
  std::tie(x, high) = semantics.meet(x, high, meeting);
  return {x, low, high};
}

Value clamp(Call &call) {
  std::vector<Term> terms = clampOperands(call);
  DType dtype = *terms[0].dtype();
  if (!isFloat(dtype) && !call.follows(Rule::IntegerClamp))
    call.refuse(format("takes floats, not {0}; use `tl.minimum` and `tl.maximum`", nameOf(dtype)));
  Tiles operands = call.semantics.emitTogether(terms);
  bool keepsNan = propagatesNan(call) && isFloat(dtype);
  mlir::Value raised = call.builder.binary(keepsNan ? BinaryKind::MaxNan : BinaryKind::Max,
                                           operands[0], operands[1]);
  return call.builder.binary(keepsNan ? BinaryKind::MinNan : BinaryKind::Min, raised, operands[2]);
}

template <typed::HintKind Kind>
Value hint(Call &call) {
  Term input = call.tile("input");
  Shape values = call.integers("values");
  size_t rank = input.shape().size();
  if (values.size() != (Kind == typed::HintKind::Divisibility ? std::max<size_t>(rank, 1) : rank))
    call.refuse(format("needs one value for each axis of {0}", typed::spell(input.type())));
  if (llvm::any_of(values, [](int64_t value) { return value <= 0; }))
    return input.tile;
  mlir::Value hinted = call.builder.create<typed::HintOp>(input.type(), Kind, input.tile, values);
  // Triton marks the value itself, so the hint counts even if its result is not assigned.
  if (input.tile.getDefiningOp() && input.tile.getParentBlock() == call.builder.block())
    call.kernel.rebind(input.tile, hinted);
  return hinted;
}

} // namespace

bool propagatesNan(const Call &call) {
  std::string choice =
      call.has("propagate_nan") ? reprOf(call["propagate_nan"].value) : "tl.PropagateNan.NONE";
  if (!choice.starts_with("tl.PropagateNan."))
    call.refuse("takes tl.PropagateNan.NONE or tl.PropagateNan.ALL as `propagate_nan`");
  return choice.ends_with("ALL");
}

llvm::ArrayRef<BuiltinEntry> elementwiseBuiltins() {
  static constexpr BuiltinEntry table[] = {
      {"program_id", "axis", gridQuery<typed::ProgramIdOp>},
      {"num_programs", "axis", gridQuery<typed::NumProgramsOp>},
      {"arange", "start end", arange},
      {"full", "shape value dtype", full},
      {"zeros", "shape dtype", full},
      {"zeros_like", "input", zerosLike},
      {"to_tensor", "x", [](Call &call) { return Value(call.builder.emit(call.term("x"))); }},
      {"cast", "input dtype fp_downcast_rounding? bitcast?", cast, alsoMethod},
      {"to", "input dtype fp_downcast_rounding? bitcast?", cast, alsoMethod},
      {"where", "condition x y", where},
      {"add", "x y sanitize_overflow?", asOperator<BinaryOperator::Add>},
      {"sub", "x y sanitize_overflow?", asOperator<BinaryOperator::Sub>},
      {"mul", "x y sanitize_overflow?", asOperator<BinaryOperator::Mult>},
      {"logical_and", "self other", logical<syntax::BoolOperator::And>, alsoMethod},
      {"logical_or", "self other", logical<syntax::BoolOperator::Or>, alsoMethod},
      {"maximum", "x y propagate_nan?", extremum<true>},
      {"minimum", "x y propagate_nan?", extremum<false>},
      {"clamp", "x min max propagate_nan?", clamp},
      {"multiple_of", "input values", hint<typed::HintKind::Divisibility>},
      {"max_contiguous", "input values", hint<typed::HintKind::Contiguity>},
      {"max_constancy", "input values", hint<typed::HintKind::Constancy>},
  };
  return table;
}

} // namespace tilescope::frontend::triton
