// Loads and stores.

#include "compiler/frontend/kernel/Bundle.h"
#include "compiler/frontend/triton/builtins/Access.h"

namespace tilescope::frontend::triton {
namespace {

using typed::CachePolicy;
using typed::CastReason;

typed::Eviction evictionOf(const Call &call) {
  std::optional<size_t> choice = call.choice("eviction_policy", {"evict_first", "evict_last"});
  return !choice       ? typed::Eviction::Normal
         : choice == 0 ? typed::Eviction::First
                       : typed::Eviction::Last;
}

CachePolicy cacheOf(const Call &call, std::initializer_list<std::string_view> allowed) {
  std::optional<size_t> choice = call.choice("cache_modifier", allowed);
  return choice ? *typed::symbolizeCachePolicy(allowed.begin()[*choice].substr(1))
                : CachePolicy::None;
}

void refuseBlockOptions(const Call &call) {
  if (call.flag("boundary_check") || call.flag("padding_option"))
    call.refuse(
        "takes `boundary_check` and `padding_option` only with a block pointer; use `mask`");
}

/// A boolean in memory is a byte, and a value becomes that byte first.
DType storageOf(DType pointee, const Term &value) {
  return pointee == DType::I1 && value.dtype() != DType::I1 ? DType::I8 : pointee;
}

Value load(Call &call) {
  if (call["pointer"].value.getIf<Bundle>())
    return loadBlock(call);
  refuseBlockOptions(call);
  std::vector<Term> terms{pointerOf(call)};
  if (std::optional<Term> mask = maskOf(call))
    terms.push_back(*mask);
  else if (call.has("other"))
    call.refuse("takes `other` only with a `mask`");
  if (call.has("other")) {
    DType pointee = *typed::pointeeOf(terms[0].type());
    Term other = call.term("other");
    other = call.semantics.cast(other, storageOf(pointee, other),
                                {CastReason::Builtin, rule::loadPadding.name});
    terms.push_back(call.semantics.cast(other, pointee, {}));
  }
  Tiles operands = call.semantics.emitTogether(terms);
  if (terms[0].shape().empty() && isTile(operands[0].getType()))
    call.refuse("is given a single pointer, so `mask` and `other` cannot be tiles");
  operands.resize(3);
  return emitLoad(call, operands[0], operands[1], operands[2]);
}

Value store(Call &call) {
  if (call["pointer"].value.getIf<Bundle>())
    return storeBlock(call);
  refuseBlockOptions(call);
  Term pointer = pointerOf(call);
  Term value = call.term("value");
  DType stored = storageOf(*typed::pointeeOf(pointer.type()), value);
  value = call.semantics.cast(value, stored, {CastReason::Store, rule::storedValue.name});
  pointer = call.builder.cast(pointer,
                              typed::PointerType::get(call.builder.context(), value.element()), {});
  std::vector<Term> terms{pointer, value};
  if (std::optional<Term> mask = maskOf(call))
    terms.push_back(*mask);
  Tiles operands = call.semantics.emitTogether(terms);
  if (operands[0].getType() != pointer.type())
    call.refuse(format(
        "does not broadcast its pointers, which are {0}, to the value's and mask's shape {1}",
        describe(call["pointer"].value), reprOf(Value::tupleOf(shapeOf(operands[0].getType())))));
  operands.resize(3);
  emitStore(call, operands[0], operands[1], operands[2]);
  return Value::none();
}

Value barrier(Call &call) {
  call.builder.create<typed::BarrierOp>();
  return Value::none();
}

} // namespace

Term pointerOf(const Call &call) {
  mlir::Value tile = call["pointer"].value.tile();
  if (!tile || !typed::pointeeOf(tile.getType()))
    call.refuse(format("needs a pointer, and is given {0}", describe(call["pointer"].value)));
  return call.term("pointer");
}

std::optional<Term> maskOf(const Call &call) {
  if (!call.has("mask"))
    return std::nullopt;
  Term mask = call.term("mask");
  if (mask.dtype() != DType::I1)
    call.refuse(format("needs a boolean mask, and is given {0}", typed::spell(mask.type())));
  return mask;
}

mlir::Value emitLoad(const Call &call, mlir::Value pointer, mlir::Value mask, mlir::Value other) {
  mlir::Type type =
      withElement(pointer.getType(), call.builder.typeOf(*typed::pointeeOf(pointer.getType())));
  return call.builder.create<typed::LoadOp>(type, pointer, mask, other,
                                            cacheOf(call, {".ca", ".cg", ".cv"}), evictionOf(call),
                                            call.flag("volatile"));
}

void emitStore(const Call &call, mlir::Value pointer, mlir::Value value, mlir::Value mask) {
  call.builder.create<typed::StoreOp>(
      pointer, value, mask, cacheOf(call, {".wb", ".cg", ".cs", ".wt"}), evictionOf(call));
}

llvm::ArrayRef<BuiltinEntry> memoryBuiltins() {
  static constexpr BuiltinEntry table[] = {
      {"load",
       "pointer mask? other? boundary_check? padding_option? cache_modifier? eviction_policy? "
       "volatile?",
       load},
      {"store", "pointer value mask? boundary_check? cache_modifier? eviction_policy?", store,
       alsoMethod},
      {"debug_barrier", "", barrier},
  };
  return table;
}

} // namespace tilescope::frontend::triton
