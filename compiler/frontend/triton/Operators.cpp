// Python's operators on tiles.

#include "compiler/frontend/kernel/Bundle.h"
#include "compiler/frontend/python/Containers.h"
#include "compiler/frontend/triton/Semantics.h"
#include "compiler/support/Format.h"

namespace tilescope::frontend::triton {
namespace {

using syntax::BinaryOperator;
using typed::BinaryKind;

struct Operator {
  BinaryOperator op;
  BinaryKind kind;
  bool divides;
  bool takesFloats;
};

constexpr Operator operators[] = {
    {BinaryOperator::Add, BinaryKind::Add, false, true},
    {BinaryOperator::Sub, BinaryKind::Sub, false, true},
    {BinaryOperator::Mult, BinaryKind::Mul, false, true},
    {BinaryOperator::Div, BinaryKind::Div, true, true},
    {BinaryOperator::FloorDiv, BinaryKind::Div, true, false},
    {BinaryOperator::Mod, BinaryKind::Rem, true, true},
    {BinaryOperator::BitAnd, BinaryKind::And, false, false},
    {BinaryOperator::BitOr, BinaryKind::Or, false, false},
    {BinaryOperator::BitXor, BinaryKind::Xor, false, false},
    {BinaryOperator::LShift, BinaryKind::Shl, false, false},
    {BinaryOperator::RShift, BinaryKind::Shr, false, false},
};

template <typename Op>
std::string quoted(Op op) {
  return "`" + std::string(spellingOf(op)) + "`";
}

bool isPointer(const Operand &operand) {
  return operand.value.isTile() && typed::pointeeOf(operand.value.tile().getType());
}

} // namespace

mlir::Value Semantics::arithmetic(BinaryKind kind, const Tiles &operands) {
  DType dtype = *typed::dtypeOf(operands[0].getType());
  if (kind == BinaryKind::Rem && isFloat(dtype) && follows(Rule::FlooredRemainder)) {
    mlir::Value quotient = builder.binary(BinaryKind::Div, operands[0], operands[1]);
    mlir::Value whole =
        builder.create<typed::MathOp>(quotient.getType(), typed::MathKind::Floor, quotient);
    return builder.binary(BinaryKind::Sub, operands[0],
                          builder.binary(BinaryKind::Mul, whole, operands[1]));
  }
  mlir::Value result = builder.binary(kind, operands[0], operands[1]);
  bool mayOverflow =
      llvm::is_contained({BinaryKind::Add, BinaryKind::Sub, BinaryKind::Mul}, kind) &&
      isInteger(dtype) && bitWidth(dtype) < 64;
  if (mayOverflow && checksOverflow && !builder.isInLibrary()) {
    auto widened = [&](mlir::Value value) {
      return builder.cast(builder.termOf(value), DType::I64).tile;
    };
    mlir::Value lhs = widened(operands[0]);
    mlir::Value exact = builder.binary(kind, lhs, widened(operands[1]));
    builder.create<typed::AssertOp>(
        builder.compare(typed::Predicate::Eq, exact, widened(result)),
        format("int{0} overflow detected for operation {1}", bitWidth(dtype), stringifyEnum(kind)));
  }
  return result;
}

mlir::Value Semantics::negate(const Term &term) {
  DType dtype = numericType(term, "`-`");
  bool flipsSign = isFloat(dtype) && follows(Rule::SignFlip);
  // Triton subtracts even fp8 by the rules of promotion.
  promoted({dtype, dtype}, {"`-`"}, {});
  return arithmetic(
      BinaryKind::Sub,
      emitTogether({flipsSign ? builder.constant(dtype, -0.0) : builder.integer(dtype, 0), term}));
}

mlir::Value Semantics::movePointer(const Term &pointer, const Term &offset, bool isBackward) {
  if (!offset.dtype() || isFloat(*offset.dtype()))
    refuse(format("a pointer moves by an integer, not by {0}", typed::spell(offset.type())));
  Term distance = isBackward ? Term(negate(offset), offset.span) : offset;
  if (isUnsignedInteger(*offset.dtype()) && offset.dtype() != DType::U64 &&
      follows(Rule::UnsignedOffset))
    distance = cast(distance, DType::I64, promotionBy(Rule::UnsignedOffset));
  Tiles operands = emitTogether({pointer, distance});
  return builder.addPointer(operands[0], operands[1]);
}

// Whether the shift is arithmetic follows the first tile among the operands as written, and not
// the promoted type.
mlir::Value Semantics::shiftRight(const Tiles &operands, const Operand &left,
                                  const Operand &right) {
  DType promoted = *typed::dtypeOf(operands[0].getType());
  bool isArithmetic = isSignedInteger(*termOf(left.value.isTile() ? left : right).dtype());
  // A tile that was unsigned and is now signed has been widened, so its top bit is clear.
  bool agrees = isArithmetic == isSignedInteger(promoted) || (!isArithmetic && left.value.isTile());
  DType shifted = agrees ? promoted : *integerDType(bitWidth(promoted), isArithmetic);
  mlir::Value lhs = builder.bitcast(operands[0], shifted);
  return builder.bitcast(
      builder.binary(BinaryKind::Shr, lhs, builder.bitcast(operands[1], shifted)), promoted);
}

mlir::Value Semantics::binary(BinaryOperator op, const Operand &left, const Operand &right) {
  const Operator *entry =
      llvm::find_if(operators, [&](const Operator &each) { return each.op == op; });
  if (entry == std::end(operators))
    refuse(format("{0} is not defined on run-time values; use {1}", quoted(op),
                  op == BinaryOperator::Pow ? "a product or libdevice.pow" : "tl.dot"));
  if (isPointer(left) && (op == BinaryOperator::Add || op == BinaryOperator::Sub))
    return movePointer(termOf(left), termOf(right), op == BinaryOperator::Sub);
  if (isPointer(right) && op == BinaryOperator::Add)
    return movePointer(termOf(right), termOf(left), false);

  auto [a, b] = meet(left, right, {quoted(op), true, entry->divides});
  if (isFloat(*a.dtype()) && !entry->takesFloats)
    refuse(format("{0} takes integers, and its operands are {1} and {2}", quoted(op),
                  typed::spell(termOf(left).element()), typed::spell(termOf(right).element())));
  if (op == BinaryOperator::Div && isInteger(*a.dtype()))
    for (Term *term : {&a, &b})
      *term = cast(*term, DType::Fp32, promotionBy(Rule::TrueDivision));
  Tiles operands = emitTogether({a, b});
  if (op == BinaryOperator::RShift)
    return shiftRight(operands, left, right);
  return arithmetic(entry->kind, operands);
}

mlir::Value Semantics::compare(syntax::CompareOperator op, const Operand &left,
                               const Operand &right) {
  // Both enumerations run from `==` to `>=` in one order.
  auto predicate = static_cast<typed::Predicate>(op);
  auto [a, b] = meet(left, right, {quoted(op), false});
  Tiles operands = emitTogether({a, b});
  return builder.compare(predicate, operands[0], operands[1]);
}

mlir::Value Semantics::unary(syntax::UnaryOperator op, const Operand &operand) {
  Term term = termOf(operand);
  DType dtype = numericType(term, quoted(op));
  if (op == syntax::UnaryOperator::USub)
    return negate(term);
  if (op == syntax::UnaryOperator::UAdd)
    refuse("unary `+` is not defined on run-time values");
  if (op == syntax::UnaryOperator::Not ? dtype != DType::I1 : isFloat(dtype))
    refuse(format("{0} takes {1}, not {2}", quoted(op),
                  op == syntax::UnaryOperator::Not ? "a boolean" : "an integer", nameOf(dtype)));
  Tiles operands = emitTogether({term, builder.integer(dtype, -1)});
  return builder.binary(BinaryKind::Xor, operands[0], operands[1]);
}

mlir::Value Semantics::logical(syntax::BoolOperator op, const Operand &left, const Operand &right) {
  auto boolean = [&](const Operand &operand) {
    Term term = termOf(operand);
    if (term.dtype() && term.dtype() != DType::I1)
      refuse(format("{0} takes booleans at run time, not {1}; compare it with 0", quoted(op),
                    typed::spell(term.type())));
    return toCondition(term);
  };
  Tiles operands = emitTogether({boolean(left), boolean(right)});
  return builder.binary(op == syntax::BoolOperator::And ? BinaryKind::And : BinaryKind::Or,
                        operands[0], operands[1]);
}

mlir::Value Semantics::extremum(bool isMaximum, bool propagatesNan, const Operand &a,
                                const Operand &b) {
  auto widened = [&](const Operand &operand) {
    return operand.value.isTile() ? Operand{widenBf16(termOf(operand)).tile, operand.span}
                                  : operand;
  };
  Operand first = widened(a);
  auto [left, right] = meet(first, widened(b), {isMaximum ? "`maximum`" : "`minimum`", false});
  BinaryKind kind = isMaximum ? BinaryKind::Max : BinaryKind::Min;
  if (propagatesNan && isFloat(*left.dtype()))
    kind = isMaximum ? BinaryKind::MaxNan : BinaryKind::MinNan;
  Tiles operands = emitTogether({left, right});
  return builder.binary(kind, operands[0], operands[1]);
}

mlir::Value Semantics::subscript(mlir::Value tile, const Value &key) {
  for (auto [axis, index] : llvm::enumerate(key.isTuple() ? key.items() : llvm::ArrayRef(key))) {
    auto *slice = index.getIf<Slice>();
    bool isColon = slice && slice->start.isNone() && slice->stop.isNone() && slice->step.isNone();
    if (!isColon && !index.isNone())
      refuse("a tile can be indexed only by `:` and `None`; pick elements with a mask and a "
             "reduction");
    size_t rank = shapeOf(tile.getType()).size();
    bool isCounted = follows(Rule::CountedColons);
    if (isColon ? isCounted && axis >= rank : (rank > 0 || isCounted) && axis > rank)
      refuse(format("{0} has fewer axes than this index", typed::spell(tile.getType())));
    if (!isColon)
      tile = builder.expandDims(tile, static_cast<int>(std::min(axis, rank)));
  }
  return tile;
}

} // namespace tilescope::frontend::triton
