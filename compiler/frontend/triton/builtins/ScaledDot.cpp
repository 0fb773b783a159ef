// `tl.dot_scaled`. As Triton does on GPUs without microscaling, each operand is widened to bf16,
// or to fp16 if either is that, multiplied by its scales, and given to an ordinary dot.

#include "compiler/frontend/triton/Builtin.h"

namespace tilescope::frontend::triton {
namespace {

using enum DType;

struct Side {
  /// `lhs` or `rhs`.
  std::string name;
  /// In its format's dtype; pairs of e2m1 are in u8.
  mlir::Value tile;
  /// The axis along which two elements share a byte, if they do.
  Value packedAxis = Value::none();
  /// With those elements counted.
  Shape shape;
};

Side sideOf(const Call &call, const std::string &name) {
  constexpr std::array dtypes{U8, Fp8E4, Fp8E5, Bf16, Fp16};
  std::optional<size_t> choice =
      call.choice(name + "_format", {"e2m1", "e4m3", "e5m2", "bf16", "fp16"});
  Term term = call.tile(name);
  if (!choice || term.shape().size() < 2 || term.shape().size() > 3)
    call.refuse(format("needs `{0}` to have a format, and two or three axes", name));
  DType dtype = dtypes[*choice];
  DType bits = *integerDType(bitWidth(dtype), false);
  if (term.dtype() != dtype && term.dtype() != bits)
    call.refuse(format("needs `{0}` in the format {1} to be {2}{3}, not {4}", name,
                       call[name + "_format"].value.str(), nameOf(bits),
                       dtype == bits ? "" : format(" or {0}", nameOf(dtype)),
                       typed::spell(term.element())));
  call.semantics.checkAvailable(dtype);
  Side side{name, call.builder.bitcast(term.tile, dtype), Value::none(), Shape(term.shape())};
  bool packsInner = call.flag(name + "_k_pack", true);
  if (dtype != U8 && !packsInner)
    call.refuse(format("takes `{0}_k_pack=False` only for e2m1", name));
  if (dtype == U8) {
    size_t axis = side.shape.size() - (packsInner == (name == "lhs") ? 1 : 2);
    side.packedAxis = axis;
    side.shape[axis] *= 2;
  }
  return side;
}

/// The side's scales, checked against its `rows` and the inner size; None if it has none.
Value scalesOf(const Call &call, const Side &side, int64_t rows, int64_t inner) {
  std::string name = side.name + "_scale";
  if (!call.has(name))
    return Value::none();
  Term scales = call.tile(name);
  bool isFree = call.follows(Rule::AnyScaleGroup);
  llvm::ArrayRef<int64_t> shape = scales.shape();
  int64_t group = scales.dtype() == Fp8E4 ? 16 : 32;
  if (isFree && !shape.empty() && (inner == 16 * shape.back() || inner == 32 * shape.back()))
    group = inner / shape.back();
  Shape wanted(isFree ? llvm::ArrayRef(side.shape).drop_back(2) : llvm::ArrayRef<int64_t>());
  wanted.append({rows, inner / group});
  if (shape != llvm::ArrayRef(wanted))
    call.refuse(format("needs `{0}` to have the shape {1}, and it is {2}", name,
                       reprOf(Value::tupleOf(wanted)), typed::spell(scales.type())));
  if (!scales.dtype() || (!isFloat(*scales.dtype()) && bitWidth(*scales.dtype()) != 8))
    call.refuse(format("needs `{0}` to hold floats or bytes, not {1}", name,
                       typed::spell(scales.element())));
  return scales.tile;
}

} // namespace

Value scaledDot(Call &call) {
  Side lhs = sideOf(call, "lhs");
  Side rhs = sideOf(call, "rhs");
  size_t rank = lhs.shape.size();
  if (rhs.shape.size() != rank || lhs.shape.back() != rhs.shape[rank - 2] ||
      (rank == 3 && lhs.shape[0] != rhs.shape[0]))
    call.refuse(format("cannot multiply {0} by {1} elements", reprOf(Value::tupleOf(lhs.shape)),
                       reprOf(Value::tupleOf(rhs.shape))));
  if (call.has("out_dtype") && dtypeOf(call["out_dtype"].value) != Fp32)
    call.refuse("gives only fp32");
  Shape shape = lhs.shape;
  shape.back() = rhs.shape.back();
  call.semantics.checkShape(shape);
  mlir::Type type = tileOrScalar(shape, call.builder.typeOf(Fp32));
  mlir::Value accumulator = call.has("acc") ? call.tile("acc").tile : call.builder.zeros(type);
  if (accumulator.getType() != type)
    call.refuse(format("gives {0}, and `acc` is {1}", typed::spell(type),
                       typed::spell(accumulator.getType())));

  bool isHalf =
      typed::dtypeOf(lhs.tile.getType()) == Fp16 || typed::dtypeOf(rhs.tile.getType()) == Fp16;
  Value dtype = dtypeValue(call.kernel.world, isHalf ? Fp16 : Bf16);
  auto widen = [&](const Side &side, int64_t rows) {
    return callLibrary(call, "_scaled_operand",
                       {side.tile, side.packedAxis, scalesOf(call, side, rows, lhs.shape.back()),
                        &side == &rhs, dtype, call.flag("fast_math")})
        .tile();
  };
  mlir::Value a = widen(lhs, shape[rank - 2]);
  mlir::Value b = widen(rhs, shape.back());
  return call.builder.create<typed::DotOp>(type, a, b, accumulator, typed::DotPrecision::Ieee, 0U)
      .getResult();
}

} // namespace tilescope::frontend::triton
