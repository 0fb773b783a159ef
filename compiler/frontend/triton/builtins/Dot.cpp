#include "compiler/frontend/triton/Builtin.h"

namespace tilescope::frontend::triton {
namespace {

using enum DType;
using typed::DotPrecision;

/// On sm_90, in effect no limit.
constexpr int64_t hopperImpreciseProducts = 1 << 30;

/// The input precision, in lower case.
std::string precisionOf(const Call &call) {
  if (!call.has("input_precision"))
    return call.flag("allow_tf32", true) ? "tf32" : "ieee";
  if (call.has("allow_tf32"))
    call.refuse("takes `input_precision` or `allow_tf32`, not both");
  std::string name = llvm::StringRef(call["input_precision"].value.str()).lower();
  bool splits = call.follows(Rule::SplitPrecision);
  if (!typed::symbolizeDotPrecision(name) && !(splits && (name == "bf16x3" || name == "bf16x6")))
    call.refuse(format("takes \"tf32\", \"tf32x3\"{0} or \"ieee\" as `input_precision`",
                       splits ? ", \"bf16x3\", \"bf16x6\"" : ""));
  return name;
}

DType resultTypeOf(const Call &call, DType a, DType b, DType wanted) {
  if (a != b && !(isFp8(a) && isFp8(b)))
    call.refuse(format("does not promote, and is given {0} and {1}; cast one to the other's dtype",
                       nameOf(a), nameOf(b)));
  if (isInteger(a) && a != I8)
    call.refuse(format("takes floats or i8, not {0}", nameOf(a)));
  if (a == Fp64 && call.follows(Rule::SquareDot))
    call.refuse("takes no fp64 in " + call.semantics.releaseName());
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
  int bits = bitWidth(*a.dtype());
  int64_t least = bits == 8 ? 32 : call.follows(Rule::ShortDot) ? 256 / bits : 16;
  if (call.follows(Rule::SquareDot)) {
    if (left.size() > 3 || std::min({left[left.size() - 2], left.back(), right.back()}) < 16)
      call.refuse(format("needs sides of at least 16 and at most one batch axis in {0}",
                         call.semantics.releaseName()));
    least = a.dtype() == I8 ? 32 : 16;
  }
  if (left.back() < least && !call.builder.isInLibrary())
    call.refuse(format("needs an inner size of at least {0} for {1}, and has {2}", least,
                       nameOf(*a.dtype()), left.back()));
  Shape shape(left);
  shape.back() = right.back();
  call.semantics.checkShape(shape);
  return shape;
}

uint32_t impreciseProductsOf(const Call &call, const Term &a) {
  if (!call.has("max_num_imprecise_acc"))
    return isFp8(*a.dtype()) && call.semantics.target.capability == 90 ? hopperImpreciseProducts
                                                                       : 0;
  int64_t limit = call.integer("max_num_imprecise_acc");
  if (isFp8(*a.dtype()) && !call.follows(Rule::SquareDot) && limit > a.shape().back())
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
  if (!call.has("out_dtype") && call.has("acc") && call.follows(Rule::DotFollowsAcc))
    wanted = semantics.numericType(call.tile("acc"), call.name());
  DType operands = semantics.numericType(a, call.name());
  DType dtype = resultTypeOf(call, operands, semantics.numericType(b, call.name()), wanted);
  Shape shape = resultShapeOf(call, a, b);
  mlir::Type type = tileOrScalar(shape, builder.typeOf(dtype));
  mlir::Value accumulator = call.has("acc") ? call.tile("acc").tile : builder.zeros(type);
  std::optional<DType> given = typed::dtypeOf(accumulator.getType());
  // Triton's IR has no signedness.
  if (given == U32 && dtype == I32 && call.follows(Rule::AccIsOutDtype))
    accumulator = builder.bitcast(accumulator, I32);
  if (accumulator.getType() != type)
    call.refuse(format("gives {0}, and `acc` is {1}", typed::spell(type),
                       typed::spell(accumulator.getType())));
  if (call.has("acc") && given != wanted && call.follows(Rule::AccIsOutDtype))
    call.refuse(format("needs `out_dtype` to be the dtype of `acc`, {0}", nameOf(dtype)));
  Tiles flat{flattenBatch(builder, a.tile), flattenBatch(builder, b.tile),
             flattenBatch(builder, accumulator)};
  std::string precision = precisionOf(call);
  mlir::Value product =
      operands == Fp32 && precision.starts_with("bf16")
          ? callLibrary(call, "_dot_in_bf16_parts",
                        {flat[0], flat[1], flat[2], precision == "bf16x6"})
                .tile()
          : builder.create<typed::DotOp>(
                flat[2].getType(), flat[0], flat[1], flat[2],
                typed::symbolizeDotPrecision(precision).value_or(DotPrecision::Ieee),
                impreciseProductsOf(call, a));
  return builder.reshape(product, shape);
}

} // namespace

llvm::ArrayRef<BuiltinEntry> dotBuiltins() {
  static constexpr BuiltinEntry table[] = {
      {"dot", "input other acc? input_precision? allow_tf32? max_num_imprecise_acc? out_dtype?",
       dot},
      {"dot_scaled",
       "lhs lhs_scale lhs_format rhs rhs_scale rhs_format acc? fast_math? lhs_k_pack? rhs_k_pack? "
       "out_dtype?",
       scaledDot},
  };
  return table;
}

} // namespace tilescope::frontend::triton
