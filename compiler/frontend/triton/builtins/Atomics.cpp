#include "compiler/frontend/triton/builtins/Access.h"

namespace tilescope::frontend::triton {
namespace {

using typed::AtomicKind;

// The choices are in the order of the enumerations.
typed::MemoryOrder orderOf(const Call &call) {
  return static_cast<typed::MemoryOrder>(
      call.choice("sem", {"relaxed", "acquire", "release", "acq_rel"}).value_or(3));
}

typed::MemoryScope scopeOf(const Call &call) {
  return static_cast<typed::MemoryScope>(call.choice("scope", {"cta", "gpu", "sys"}).value_or(1));
}

/// Updates memory as if it held `dtype`, which is as wide as the value.
mlir::Value updateAs(const Call &call, DType dtype, AtomicKind kind, mlir::Value pointer,
                     mlir::Value value, mlir::Value mask) {
  Builder &builder = call.builder;
  mlir::Type pointerType = typed::PointerType::get(builder.context(), builder.typeOf(dtype));
  pointer = builder.cast(builder.termOf(pointer), pointerType, {}).tile;
  mlir::Value bits = builder.bitcast(value, dtype);
  mlir::Value old = builder.create<typed::AtomicOp>(bits.getType(), kind, pointer, bits, mask,
                                                    orderOf(call), scopeOf(call));
  return builder.bitcast(old, *typed::dtypeOf(value.getType()));
}

// Floats whose sign bit is clear are ordered as signed integers are, and the others in the reverse
// order of unsigned integers.
mlir::Value floatExtremum(const Call &call, AtomicKind kind, mlir::Value pointer, mlir::Value value,
                          mlir::Value mask) {
  Builder &builder = call.builder;
  int bits = bitWidth(*typed::dtypeOf(value.getType()));
  mlir::Value integer = builder.bitcast(value, *integerDType(bits, true));
  mlir::Value zero = builder.zeros(integer.getType());
  mlir::Value isPositive = builder.compare(typed::Predicate::Ge, integer, zero);
  mlir::Value isNegative = builder.compare(typed::Predicate::Lt, integer, zero);
  auto masked = [&](mlir::Value part) {
    return mask ? builder.binary(typed::BinaryKind::And, mask, part) : part;
  };
  mlir::Value ifPositive =
      updateAs(call, *integerDType(bits, true), kind, pointer, value, masked(isPositive));
  AtomicKind opposite = kind == AtomicKind::Max ? AtomicKind::Min : AtomicKind::Max;
  return builder.select(
      isPositive, ifPositive,
      updateAs(call, *integerDType(bits, false), opposite, pointer, value, masked(isNegative)));
}

/// The argument in the pointer's shape, which it cannot enlarge.
mlir::Value spread(const Call &call, const Term &term, const Term &pointer) {
  return call.semantics.emitAs(term, pointer.shape());
}

Value update(Call &call, AtomicKind kind) {
  Term pointer = pointerOf(call);
  DType dtype = *typed::pointeeOf(pointer.type());
  if (bitWidth(dtype) < 32 && !(kind == AtomicKind::Add && isFloat(dtype) && !isFp8(dtype)))
    call.refuse(format("does not exist for {0}", nameOf(dtype)));
  Term converted = call.semantics.cast(call.term("val"), dtype,
                                       {typed::CastReason::Store, rule::storedValue.name});
  mlir::Value value = spread(call, converted, pointer);
  mlir::Value mask = maskOf(call) ? spread(call, call.tile("mask"), pointer) : nullptr;
  if (isFloat(dtype) && (kind == AtomicKind::Min || kind == AtomicKind::Max))
    return floatExtremum(call, kind, pointer.tile, value, mask);
  bool needsBits = isFloat(dtype) && kind != AtomicKind::Add;
  return updateAs(call, needsBits ? *integerDType(bitWidth(dtype), false) : dtype, kind,
                  pointer.tile, value, mask);
}

template <AtomicKind Kind>
Value atomic(Call &call) {
  return update(call, Kind);
}

// Nothing is converted or broadcast here, though an integer's signedness does not matter.
Value compareAndSwap(Call &call) {
  Term pointer = pointerOf(call);
  DType dtype = *typed::pointeeOf(pointer.type());
  if (bitWidth(dtype) < 16)
    call.refuse(format("does not exist for {0}", nameOf(dtype)));
  Tiles operands;
  for (const char *parameter : {"cmp", "val"}) {
    Term term = call.term(parameter);
    DType given = call.semantics.numericType(term, call.name());
    bool isAlike = given == dtype ||
                   (isInteger(given) && isInteger(dtype) && bitWidth(given) == bitWidth(dtype));
    if (!isAlike || term.shape() != pointer.shape())
      call.refuse(format("converts nothing, so `{0}` must be {1}, not {2}", parameter,
                         typed::spell(withElement(pointer.type(), call.builder.typeOf(dtype))),
                         typed::spell(term.type())));
    operands.push_back(call.builder.bitcast(call.builder.emit(term), dtype));
  }
  mlir::Value old = call.builder.create<typed::AtomicCasOp>(
      operands[1].getType(), pointer.tile, operands[0], operands[1], orderOf(call), scopeOf(call));
  return call.builder.bitcast(old, *call.term("val").dtype());
}

} // namespace

llvm::ArrayRef<BuiltinEntry> atomicBuiltins() {
  constexpr std::string_view parameters = "pointer val mask? sem? scope?";
  static constexpr BuiltinEntry table[] = {
      {"atomic_add", parameters, atomic<AtomicKind::Add>, alsoMethod},
      {"atomic_and", parameters, atomic<AtomicKind::And>, alsoMethod},
      {"atomic_or", parameters, atomic<AtomicKind::Or>, alsoMethod},
      {"atomic_xor", parameters, atomic<AtomicKind::Xor>, alsoMethod},
      {"atomic_min", parameters, atomic<AtomicKind::Min>, alsoMethod},
      {"atomic_max", parameters, atomic<AtomicKind::Max>, alsoMethod},
      {"atomic_xchg", parameters, atomic<AtomicKind::Exchange>, alsoMethod},
      {"atomic_cas", "pointer cmp val sem? scope?", compareAndSwap, alsoMethod},
  };
  return table;
}

} // namespace tilescope::frontend::triton
