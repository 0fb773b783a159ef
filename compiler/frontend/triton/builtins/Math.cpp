// `triton.language.math`.

#include "compiler/frontend/triton/Builtin.h"

namespace tilescope::frontend::triton {
namespace {

using enum DType;
using typed::BinaryKind;
using typed::MathKind;

/// Triton checks the run-time arguments, before literals have their types.
void checkTiles(const Call &call, std::initializer_list<DType> allowed, std::string_view wanted) {
  for (const char *parameter : {"x", "y"}) {
    mlir::Value tile = call[parameter].value.tile();
    if (tile && !llvm::is_contained(allowed, typed::dtypeOf(tile.getType())))
      call.refuse(format("takes {0}, and is given {1}; cast it first", wanted,
                         typed::spell(mlir::getElementTypeOrSelf(tile))));
  }
}

void checkFloat(const Call &call, const Term &term) {
  if (!term.dtype() || !isFloat(*term.dtype()))
    call.refuse(format("takes floats, and is given {0}", typed::spell(term.element())));
}

Value applyReal(Call &call, MathKind kind) {
  bool isChecked = !call.builtin.isBound || call.follows(Rule::CheckedMethods);
  if (isChecked && kind == MathKind::SqrtExact)
    checkTiles(call, {Fp32}, "fp32");
  else if (isChecked)
    checkTiles(call, {Fp32, Fp64}, "fp32 or fp64");
  Term x = call.term("x");
  checkFloat(call, x);
  Builder &builder = call.builder;
  mlir::Value input = builder.emit(bitWidth(*x.dtype()) < 32 ? builder.cast(x, Fp32) : x);
  mlir::Value result = builder.create<typed::MathOp>(input.getType(), kind, input);
  return builder.cast(builder.termOf(result), *x.dtype()).tile;
}

template <MathKind Kind>
Value realFunction(Call &call) {
  return applyReal(call, Kind);
}

Value absolute(Call &call) {
  Term x = call.term("x");
  bool isUnsigned = isUnsignedInteger(call.semantics.numericType(x, call.name()));
  mlir::Value input = call.builder.emit(x);
  return isUnsigned
             ? input
             : call.builder.create<typed::MathOp>(x.type(), MathKind::Abs, input).getResult();
}

Value combine(Call &call, BinaryKind kind, const Term &x, const Term &y) {
  Tiles operands = call.semantics.emitTogether({x, y});
  return call.builder.binary(kind, operands[0], operands[1]);
}

Value promotingDivide(Call &call) {
  auto [x, y] = call.semantics.meet(call["x"], call["y"], {call.name(), true, true});
  checkFloat(call, x);
  if (call.flag("approx") && (call.flag("ieee_rounding") || x.dtype() != Fp32))
    call.refuse("takes `approx` only for fp32, and without `ieee_rounding`");
  return combine(call, call.flag("ieee_rounding") ? BinaryKind::DivExact : BinaryKind::Div, x, y);
}

Value fastDivide(Call &call) {
  if (call.follows(Rule::FdivPromotes))
    return promotingDivide(call);
  Term x = call.term("x");
  Term y = call.term("y");
  checkFloat(call, x);
  if (x.element() != y.element())
    call.refuse(format("does not promote, and is given {0} and {1}", typed::spell(x.element()),
                       typed::spell(y.element())));
  return combine(call, BinaryKind::Div, x, y);
}

Value exactDivide(Call &call) {
  checkTiles(call, {Fp32}, "fp32");
  auto [x, y] = call.semantics.meet(call["x"], call["y"], {call.name(), false});
  checkFloat(call, x);
  return combine(call, BinaryKind::DivExact, x, y);
}

// The product is unsigned whatever the dtype.
Value multiplyHigh(Call &call) {
  checkTiles(call, {I32, I64, U32, U64}, "integers of 32 or 64 bits");
  auto [x, y] = call.semantics.meet(call["x"], call["y"], {call.name(), false});
  DType dtype = *x.dtype();
  if (isFloat(dtype))
    call.refuse("takes integers");
  Tiles operands = call.semantics.emitTogether({x, y});
  for (mlir::Value &operand : operands)
    operand = call.builder.bitcast(operand, *integerDType(bitWidth(dtype), false));
  return call.builder.bitcast(call.builder.binary(BinaryKind::MulHigh, operands[0], operands[1]),
                              dtype);
}

std::vector<Term> fmaOperands(Call &call) {
  Meeting meeting{call.name(), false};
  if (call.follows(Rule::WeakEverywhere))
    return call.semantics.meetAll({call["x"], call["y"], call["z"]}, meeting);
  auto [x, y] = call.semantics.meet(call["x"], call["y"], meeting);
  Term z = call.term("z");
  std::tie(z, x) = call.semantics.meet(z, x, meeting);
  std::tie(z, y) = call.semantics.meet(z, y, meeting);
  return {x, y, z};
}

Value fusedMultiplyAdd(Call &call) {
  std::vector<Term> terms = fmaOperands(call);
  checkFloat(call, terms[0]);
  Tiles operands = call.semantics.emitTogether(terms);
  return call.builder
      .create<typed::FmaOp>(operands[0].getType(), operands[0], operands[1], operands[2])
      .getResult();
}

} // namespace

llvm::ArrayRef<BuiltinEntry> mathBuiltins() {
  static constexpr BuiltinEntry table[] = {
      {"abs", "x", absolute, alsoMethod},
      {"ceil", "x", realFunction<MathKind::Ceil>, alsoMethod},
      {"floor", "x", realFunction<MathKind::Floor>, alsoMethod},
      {"exp", "x", realFunction<MathKind::Exp>, alsoMethod},
      {"exp2", "x", realFunction<MathKind::Exp2>, alsoMethod},
      {"log", "x", realFunction<MathKind::Log>, alsoMethod},
      {"log2", "x", realFunction<MathKind::Log2>, alsoMethod},
      {"sin", "x", realFunction<MathKind::Sin>, alsoMethod},
      {"cos", "x", realFunction<MathKind::Cos>, alsoMethod},
      {"erf", "x", realFunction<MathKind::Erf>, alsoMethod},
      {"sqrt", "x", realFunction<MathKind::Sqrt>, alsoMethod},
      {"sqrt_rn", "x", realFunction<MathKind::SqrtExact>, alsoMethod},
      {"rsqrt", "x", realFunction<MathKind::Rsqrt>, alsoMethod},
      {"fdiv", "x y ieee_rounding? approx?", fastDivide},
      {"div_rn", "x y", exactDivide},
      {"umulhi", "x y", multiplyHigh},
      {"fma", "x y z", fusedMultiplyAdd},
  };
  return table;
}

} // namespace tilescope::frontend::triton
