#include "compiler/frontend/triton/Builtin.h"

namespace tilescope::frontend::triton {
namespace {

using enum DType;
using typed::DotPrecision;

/// On sm_90, in effect no limit.
constexpr int64_t hopperImpreciseProducts = 1 << 30;

DotPrecision precisionOf(const Call &call, DType operands) {
  if (!call.has("input_precision"))
    return call.flag("allow_tf32", true) ? DotPrecision::Tf32 : DotPrecision::Ieee;
  if (call.has("allow_tf32"))
    call.refuse("takes `input_precision` or `allow_tf32`, not both");
  std::string name = llvm::StringRef(call["input_precision"].value.str()).lower();
  if (std::optional<DotPrecision> precision = typed::symbolizeDotPrecision(name))
    return *precision;
  if (name != "bf16x3" && name != "bf16x6")
    call.refuse(
        "takes \"tf32\", \"tf32x3\", \"ieee\", \"bf16x3\" or \"bf16x6\" as `input_precision`");
  if (operands == Fp32)
    call.semantics.unsupported(format("the input precision \"{0}\" is not supported yet", name));
  return DotPrecision::Ieee;
}

DType resultTypeOf(const Call &call, DType a, DType b, DType wanted) {
  if (a != b && !(isFp8(a) && isFp8(b)))
    call.refuse(format("does not promote, and is given {0} and {1}; cast one to the other's dtype",
                       nameOf(a), nameOf(b)));
  if (isInteger(a) && a != I8)
    call.refuse(format("takes floats or i8, not {0}", nameOf(a)));
  if (a == I8)
    return I32;
  bool isFixed = a == Bf16 || a == Fp32 || a == Fp64;
  if (wanted == Bf16 || (!isFixed && !call.has("acc") && wanted != Fp16 && wanted != Fp32))
    call.refuse(format("cannot give {0}; take fp32 and cast it", nameOf(wanted)));
  return !isFixed ? wanted : a == Fp64 ? Fp64 : Fp32;
}

Shape resultShapeOf(const Call &call, const Term &a, const Term &b) {
  llvm::ArrayRef<int64_t> left = a.shape();
  llvm::ArrayRef<int64_t> right = b.shape();
  if (left.size() < 2 || left.size() != right.size() || left.drop_back(2) != right.drop_back(2) ||
      left.back() != right[right.size() - 2])
    call.refuse(
        format("cannot multiply {0} by {1}", typed::spell(a.type()), typed::spell(b.type())));
  int64_t least = bitWidth(*a.dtype()) == 8 ? 32 : 16;
  if (left.back() < least)
    call.refuse(format("needs an inner size of at least {0} for {1}, and has {2}", least,
                       nameOf(*a.dtype()), left.back()));
  Shape shape(left);
  shape.back() = right.back();
  call.semantics.checkShape(shape);
  return shape;
}

uint32_t impreciseProductsOf(const Call &call, const Term &a) {
  if (!call.has("max_num_imprecise_acc"))
    return isFp8(*a.dtype()) && call.semantics.capability == 90 ? hopperImpreciseProducts : 0;
  int64_t limit = call.integer("max_num_imprecise_acc");
  if (isFp8(*a.dtype()) && limit > a.shape().back())
    call.refuse(format("needs `max_num_imprecise_acc` to be at most the inner size, {0}",
                       a.shape().back()));
  return std::clamp<int64_t>(limit, 0, INT32_MAX);
}

/// Several batch axes become one.
mlir::Value flattenBatch(Builder &builder, mlir::Value value) {
  llvm::ArrayRef<int64_t> shape = shapeOf(value.getType());
  if (shape.size() <= 3)
    return value;
  return builder.reshape(value, {mlir::ShapedType::getNumElements(shape.drop_back(2)),
                                 shape[shape.size() - 2], shape.back()});
}

Value dot(Call &call) {
  Builder &builder = call.builder;
  Semantics &semantics = call.semantics;
  Term a = call.tile("input");
  Term b = call.tile("other");
  DType wanted = call.has("out_dtype")
                     ? typed::dtypeOf(semantics.elementTypeOf(call["out_dtype"])).value_or(I64)
                     : Fp32;
  DType operands = semantics.numericType(a, call.name());
  DType dtype = resultTypeOf(call, operands, semantics.numericType(b, call.name()), wanted);
  Shape shape = resultShapeOf(call, a, b);
  mlir::Type type = tileOrScalar(shape, builder.typeOf(dtype));
  mlir::Value accumulator = call.has("acc") ? call.tile("acc").tile : builder.zeros(type);
  std::optional<DType> given = typed::dtypeOf(accumulator.getType());
  // Triton's IR has no signedness.
  if (given == U32 && dtype == I32)
    accumulator = builder.bitcast(accumulator, I32);
  if (accumulator.getType() != type)
    call.refuse(format("gives {0}, and `acc` is {1}", typed::spell(type),
                       typed::spell(accumulator.getType())));
  if (call.has("acc") && given != wanted)
    call.refuse(format("needs `out_dtype` to be the dtype of `acc`, {0}", nameOf(dtype)));
  Tiles flat{flattenBatch(builder, a.tile), flattenBatch(builder, b.tile),
             flattenBatch(builder, accumulator)};
  mlir::Value product =
      builder.create<typed::DotOp>(flat[2].getType(), flat[0], flat[1], flat[2],
                                   precisionOf(call, operands), impreciseProductsOf(call, a));
  return builder.reshape(product, shape);
}

} // namespace

llvm::ArrayRef<BuiltinEntry> dotBuiltins() {
  static constexpr BuiltinEntry table[] = {
      {"dot", "input other acc? input_precision? allow_tf32? max_num_imprecise_acc? out_dtype?",
       dot},
      {"dot_scaled"},
  };
  return table;
}

} // namespace tilescope::frontend::triton
