#include "compiler/frontend/triton/Semantics.h"

#include "compiler/dialects/Locations.h"
#include "compiler/frontend/kernel/Bundle.h"
#include "compiler/frontend/triton/Types.h"
#include "compiler/support/Format.h"

namespace tilescope::frontend::triton {
namespace {

using typed::CastReason;

bool fits(const llvm::APInt &number, DType dtype) {
  if (isSignedInteger(dtype))
    return number.isSignedIntN(bitWidth(dtype));
  return !number.isNegative() && number.isIntN(bitWidth(dtype));
}

/// What reaches Triton's constant of a float type, by `double-rounding` and `bf16-decimals`.
double roundedOnTheWay(double number, DType dtype) {
  if (dtype == DType::Fp64)
    return number;
  double single = static_cast<float>(number);
  if (dtype != DType::Bf16 || !std::isfinite(single))
    return single;
  return std::strtod(std::to_string(single).c_str(), nullptr);
}

std::string spellShape(llvm::ArrayRef<int64_t> shape) {
  return format("[{0:$[, ]}]", llvm::iterator_range(shape));
}

} // namespace

std::optional<DType> ownTypeOf(const Value &number) {
  if (number.isBool())
    return DType::I1;
  if (number.isFloat()) {
    double size = std::abs(*number.asDouble());
    bool needsDouble =
        std::isfinite(size) && size != 0 &&
        (size < std::numeric_limits<float>::min() || size > std::numeric_limits<float>::max());
    return needsDouble ? DType::Fp64 : DType::Fp32;
  }
  for (DType dtype : {DType::I32, DType::U32, DType::I64, DType::U64})
    if (fits(number.bigInt(), dtype))
      return dtype;
  return std::nullopt;
}

std::vector<RelatedNote> notesOnLostConstant(mlir::Value tile) {
  auto constant = tile ? tile.getDefiningOp<typed::ConstantOp>() : nullptr;
  Origin origin = constant && !isTile(tile.getType()) ? originOf(constant.getLoc()) : Origin();
  if (origin.name.empty())
    return {};
  return {{origin.span(), format("a plain assignment makes `{0}` a run-time {1}; write `{0}: "
                                 "tl.constexpr = ...` to keep it a compile-time value",
                                 origin.name, typed::spell(tile.getType()))}};
}

void Semantics::refuse(std::string message, std::vector<RelatedNote> notes) const {
  throw Error({Severity::Error, rules::refused, here, std::move(message), std::move(notes)});
}

void Semantics::unsupported(std::string message) const {
  throw Error(rules::unsupported, here, std::move(message));
}

void Semantics::refuseRunTime(const Operand &operand, std::string_view role,
                              std::string_view kind) const {
  refuse(format("{0} must be a compile-time {1}, and it is {2}{3}", role, kind,
                operand.value.isTile() ? "a run-time " : "", describe(operand.value)),
         notesOnLostConstant(operand.value.tile()));
}

int64_t Semantics::integerOf(const Operand &operand, std::string_view role) const {
  if (std::optional<int64_t> number = operand.value.asInt())
    return *number;
  refuseRunTime(operand, role, "integer");
}

bool Semantics::truthOf(const Operand &operand, std::string_view role) const {
  if (std::optional<bool> truth = frontend::truthOf(operand.value))
    return *truth;
  refuseRunTime(operand, role, "value");
}

void Semantics::checkAvailable(DType dtype) const {
  if (dtype == DType::Fp8E4 && target.capability < 89)
    refuse(format("fp8e4nv needs sm_89 or later, and the target is sm_{0}", target.capability));
}

mlir::Type Semantics::elementTypeOf(const Operand &operand) const {
  auto *type = operand.value.getIf<TypeObject>();
  if (!type)
    refuseRunTime(operand, "the dtype", "type such as tl.float32");
  bool isPointer = type->scalar().form == TypeObject::Form::Pointer;
  TypeObject &number = isPointer ? *type->scalar().element : type->scalar();
  if (number.spelling == "float8e4b8" || number.spelling == "float8e5b16")
    refuse(number.repr() + " exists only on AMD GPUs");
  if (!number.dtype)
    unsupported(type->repr() + " is not supported");
  checkAvailable(*number.dtype);
  mlir::Type element = builder.typeOf(*number.dtype);
  return isPointer ? typed::PointerType::get(builder.context(), element) : element;
}

void Semantics::checkShape(llvm::ArrayRef<int64_t> shape) const {
  int64_t count = 1;
  for (int64_t size : shape) {
    if (size <= 0 || !llvm::isPowerOf2_64(size))
      refuse(format("each side of a tile must be a power of two, and {0} is not", size));
    if (size > maxTileElements / count)
      refuse(format("a tile may have at most {0} elements, and {1} has more", maxTileElements,
                    spellShape(shape)));
    count *= size;
  }
}

Term Semantics::termOf(const Operand &operand) const {
  if (operand.value.isTile())
    return {operand.value.tile(), operand.span};
  if (!operand.value.isNumber())
    refuse(format("a number or a tile is needed here, not {0}", describe(operand.value)));
  std::optional<DType> dtype = ownTypeOf(operand.value);
  if (!dtype)
    refuse(reprOf(operand.value) + " does not fit in 64 bits");
  if (operand.value.isFloat() && operand.value.asDouble() == 0 && !follows(Rule::UnsignedZero))
    return {builder.constant(*dtype, *operand.value.asDouble()).constant, reprOf(operand.value),
            operand.span};
  return literalAs(operand, *dtype);
}

Term Semantics::tileOf(const Operand &operand, std::string_view role) const {
  if (!operand.value.isTile())
    refuse(format("{0} must be a run-time value, not {1}", role, describe(operand.value)));
  return termOf(operand);
}

Term Semantics::literalAs(const Operand &number, DType dtype) const {
  const Value &value = number.value;
  if (!value.isNumber())
    refuse(format("a number is needed here, not {0}", describe(value)));
  bool isZero = *value.asDouble() == 0 && (isInteger(dtype) || follows(Rule::FilledZero));
  if (!isZero && isFp8(dtype) && !follows(Rule::Fp8Literal))
    refuse(format("no literal but zero can take the type {0}; cast the fp8 operand to a wider type",
                  nameOf(dtype)));
  bool wraps = !isZero && isInteger(dtype) && dtype != DType::I1;
  if (wraps &&
      (value.isFloat() || !fits(value.bigInt(), isSignedInteger(dtype) ? DType::I64 : DType::U64)))
    refuse(format("{0} cannot take the type {1}", reprOf(value), nameOf(dtype)));
  Term term = wraps ? builder.constant(dtype, value.bigInt())
              : isZero || isInteger(dtype)
                  ? builder.integer(dtype, !isZero)
                  : builder.constant(dtype, roundedOnTheWay(*value.asDouble(), dtype));
  // Triton leaves this conversion to its back end, which has none.
  if (isFp8(dtype) && llvm::cast<mlir::FloatAttr>(term.constant).getValueAsDouble() !=
                          static_cast<float>(*value.asDouble())) {
    mlir::Value single = builder.emit(literalAs(number, DType::Fp32));
    return {builder.create<typed::CastOp>(term.type(), single, CastReason::Literal, nullptr)
                .getResult(),
            number.span};
  }
  return {term.constant, reprOf(value), number.span};
}

DType Semantics::numericType(const Term &term, std::string_view operation) const {
  if (std::optional<DType> dtype = term.dtype())
    return *dtype;
  refuse(format("{0} takes numbers, not the pointer {1}", operation, typed::spell(term.type())));
}

Term Semantics::cast(const Term &term, DType dtype, const Conversion &conversion, bool meetsTile) {
  return cast(term, builder.typeOf(dtype), conversion, meetsTile);
}

Term Semantics::cast(const Term &term, mlir::Type element, const Conversion &conversion,
                     bool meetsTile) {
  std::optional<DType> from = term.dtype();
  std::optional<DType> to = typed::dtypeOf(element);
  if (!from && to == DType::I1)
    return builder.cast(builder.cast(term, DType::I64), element, conversion);
  auto isAddress = [](std::optional<DType> dtype) {
    return !dtype || dtype == DType::I64 || dtype == DType::U64;
  };
  bool exists = from && to ? !(isFp8(*from) && isInteger(*to)) && !(isInteger(*from) && isFp8(*to))
                           : isAddress(from) && isAddress(to);
  if (!exists)
    refuse(format("there is no conversion from {0} to {1}{2}", typed::spell(term.element()),
                  typed::spell(element),
                  term.constant && to ? "; write the literal as a float, such as 0.0"
                  : from && to        ? "; go by way of fp32"
                                      : ""));
  if (from && to && from != to && term.shape().empty() && !meetsTile && !follows(Rule::ScalarFp8) &&
      (isFp8(*from) || isFp8(*to) || conversion.rounding == typed::Rounding::TowardZero))
    refuse(format("{0} makes this conversion from {1} to {2} only for tiles", releaseName(),
                  nameOf(*from), nameOf(*to)));
  if (term.constant && from == DType::Fp64 && to && isFp8(*to))
    return builder.cast(builder.termOf(builder.emit(term)), element, conversion);
  return builder.cast(term, element, conversion);
}

Term Semantics::bitcast(const Term &term, mlir::Type element) {
  std::optional<DType> from = term.dtype();
  std::optional<DType> to = typed::dtypeOf(element);
  if (!from || !to)
    return cast(term, element, {CastReason::Written});
  if (bitWidth(*from) != bitWidth(*to))
    refuse(format("a bitcast keeps the width, and {0} has {1} bits where {2} has {3}",
                  nameOf(*from), bitWidth(*from), nameOf(*to), bitWidth(*to)));
  return {builder.bitcast(builder.emit(term), *to), term.span};
}

Term Semantics::widenBf16(const Term &term) {
  if (term.dtype() != DType::Bf16 || !follows(Rule::Bf16Builtin))
    return term;
  return cast(term, DType::Fp32, builtinsBy(Rule::Bf16Builtin));
}

Shape Semantics::commonShape(llvm::ArrayRef<int64_t> a, llvm::ArrayRef<int64_t> b) const {
  std::optional<Shape> shape = broadcastShape(a, b);
  if (!shape)
    refuse(
        format("the shapes {0} and {1} do not broadcast together", spellShape(a), spellShape(b)));
  checkShape(*shape);
  return *shape;
}

Tiles Semantics::emitTogether(llvm::ArrayRef<Term> terms) {
  Shape shape;
  for (const Term &term : terms)
    shape = commonShape(shape, term.shape());
  Tiles tiles;
  for (const Term &term : terms)
    tiles.push_back(builder.emit(term, shape));
  return tiles;
}

mlir::Value Semantics::emitAs(const Term &term, llvm::ArrayRef<int64_t> shape) {
  if (!term.shape().empty() &&
      (term.shape().size() != shape.size() || broadcastShape(term.shape(), shape) != Shape(shape)))
    refuse(format("the shape {0} does not broadcast to {1}", spellShape(term.shape()),
                  spellShape(shape)));
  return builder.emit(term, shape);
}

Promotion Semantics::promoted(const OperandTypes &types, const Meeting &meeting,
                              llvm::ArrayRef<Term> terms) const {
  Promotion promotion = promote(types, target.release);
  if (promotion.dtype)
    return promotion;
  std::vector<RelatedNote> notes;
  for (const Term &term : terms)
    llvm::append_range(notes, notesOnLostConstant(term.tile));
  refuse(format("the operands of {0} are {1} and {2}: {3}", meeting.operation, nameOf(types.a),
                nameOf(types.b), llvm::StringRef(statementOf(promotion.rule).text).rtrim('.')),
         std::move(notes));
}

std::pair<Term, Term> Semantics::meet(const Term &a, const Term &b, const Meeting &meeting) {
  OperandTypes types{numericType(a, meeting.operation), numericType(b, meeting.operation), false,
                     false, meeting.divides};
  Promotion promotion = promoted(types, meeting, {a, b});
  // If a weak literal would have left the tile as it is, the literal's own type is the cause.
  types.aIsWeak = a.constant && !a.literal.empty();
  types.bIsWeak = b.constant && !b.literal.empty();
  Promotion weak = promote(types, defaultRelease);
  if (weak.rule == Rule::WeakLiteral && weak.dtype != promotion.dtype)
    promotion.rule = meeting.isArithmetic ? Rule::StrongLiteral : Rule::TypedLiteral;
  Term left = cast(a, *promotion.dtype, promotionBy(promotion.rule), !b.shape().empty());
  return {left, cast(b, *promotion.dtype, promotionBy(promotion.rule), !a.shape().empty())};
}

Term Semantics::convert(const Operand &operand, const Promotion &promotion) {
  DType dtype = *promotion.dtype;
  if (operand.value.isTile())
    return cast(termOf(operand), dtype, promotionBy(promotion.rule));
  if (isInteger(dtype) && !fits(operand.value.bigInt(), dtype))
    refuse(format("the literal {0} takes the other operand's type, {1}, and does not fit in it",
                  reprOf(operand.value), nameOf(dtype)));
  return literalAs(operand, dtype);
}

std::pair<Term, Term> Semantics::meet(const Operand &a, const Operand &b, const Meeting &meeting) {
  Term left = termOf(a);
  Term right = termOf(b);
  if (!follows(meeting.isArithmetic ? Rule::WeakLiteral : Rule::WeakEverywhere))
    return meet(left, right, meeting);
  Promotion promotion =
      promoted({numericType(left, meeting.operation), numericType(right, meeting.operation),
                !left.tile, !right.tile, meeting.divides},
               meeting, {left, right});
  left = convert(a, promotion);
  return {left, convert(b, promotion)};
}

std::vector<Term> Semantics::meetAll(llvm::ArrayRef<Operand> operands, const Meeting &meeting) {
  Promotion tiles{std::nullopt, Rule::SameDtype};
  Promotion literals = tiles;
  auto widen = [&](Promotion &common, DType dtype, bool isWeak) {
    Promotion next =
        promoted({common.dtype.value_or(dtype), dtype, false, isWeak && common.dtype}, meeting, {});
    bool isNews = next.dtype != common.dtype || (!isWeak && next.dtype != dtype);
    common = isNews ? next : common;
  };
  for (const Operand &operand : operands)
    widen(operand.value.isTile() ? tiles : literals,
          numericType(termOf(operand), meeting.operation), false);
  if (literals.dtype)
    widen(tiles, *literals.dtype, true);
  std::vector<Term> terms;
  for (const Operand &operand : operands)
    terms.push_back(convert(operand, tiles));
  return terms;
}

} // namespace tilescope::frontend::triton
