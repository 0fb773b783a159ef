#include "compiler/codegen/emit/SmallFloats.h"

namespace tilescope::codegen {
namespace {

using llvm::Value;

bool isE4M3(mlir::Type type) { return llvm::isa<mlir::Float8E4M3FNType>(type); }

/// Any fp8 fits fp16 exactly.
Registers fp8ToHalves(Emitter &e, const Registers &bytes, mlir::Type from) {
  if (e.target.hasFp8()) {
    Value *pair = e.pack({bytes.front(), bytes.back()}, 16).front();
    Registers halves =
        e.membersOf(e.nvvm(isE4M3(from) ? "e4m3x2.to.f16x2.rn" : "e5m2x2.to.f16x2.rn", {pair}));
    halves.truncate(bytes.size());
    return halves;
  }
  // Older targets have only e5m2, which is the upper byte of an fp16.
  return llvm::map_to_vector<4>(bytes, [&](Value *byte) {
    return e.CreateBitCast(e.CreateShl(e.CreateZExt(byte, e.getInt16Ty()), 8), e.getHalfTy());
  });
}

/// By integer arithmetic, for targets and roundings that have no instruction.
Value *singleToFp8(Emitter &e, Value *single, mlir::Type to, bool towardZero) {
  int fraction = isE4M3(to) ? 3 : 2;
  int bias = isE4M3(to) ? 7 : 15;
  uint32_t largest = isE4M3(to) ? 0x7E : 0x7B;
  auto least = [&](Value *a, uint32_t b) {
    return e.CreateBinaryIntrinsic(llvm::Intrinsic::umin, a, e.getInt32(b));
  };

  Value *bits = e.CreateBitCast(single, e.getInt32Ty());
  Value *magnitude = e.CreateAnd(bits, 0x7FFFFFFF);
  // Below the smallest normal exponent, each step down drops one more bit of the significand.
  uint32_t normalExponent = 128 - bias;
  Value *exponent = least(e.CreateLShr(magnitude, 23), normalExponent);
  Value *rebased = e.CreateSub(magnitude, e.CreateShl(e.CreateSub(exponent, e.getInt32(1)), 23));
  Value *shift = least(e.CreateSub(e.getInt32(normalExponent + 23 - fraction), exponent), 31);
  if (!towardZero) {
    Value *odd = e.CreateAnd(e.CreateLShr(rebased, shift), 1);
    Value *underHalf = e.CreateLShr(e.getInt32(0x7FFFFFFF), e.CreateSub(e.getInt32(32), shift));
    rebased = e.CreateAdd(rebased, e.CreateAdd(underHalf, odd));
  }
  Value *code = e.CreateOr(least(e.CreateLShr(rebased, shift), largest),
                           e.CreateAnd(e.CreateLShr(bits, 24), 0x80));
  Value *isNan = e.CreateICmpUGT(magnitude, e.getInt32(0x7F800000));
  return e.CreateTrunc(e.CreateSelect(isNan, e.getInt32(0x7F), code), e.getInt8Ty());
}

Registers singlesToFp8(Emitter &e, const Registers &singles, mlir::Type to, bool towardZero) {
  if (towardZero || !e.target.hasFp8())
    return llvm::map_to_vector<4>(
        singles, [&](Value *single) { return singleToFp8(e, single, to, towardZero); });
  // The first operand becomes the upper byte.
  Value *pair =
      e.nvvm(isE4M3(to) ? "ff.to.e4m3x2.rn" : "ff.to.e5m2x2.rn", {singles.back(), singles.front()});
  Registers bytes = e.unpack({pair}, e.getInt8Ty());
  bytes.truncate(singles.size());
  return bytes;
}

Value *roundTowardZero(Emitter &e, Value *value, mlir::Type to) {
  if (value->getType()->isDoubleTy())
    value = e.nvvm("d2f.rz", {value});
  return to.isF32() ? value : e.nvvm(to.isF16() ? "f2f16.rz" : "f2bf16.rz", {value});
}

} // namespace

Registers convertFloats(Emitter &e, const Registers &elements, mlir::Type from, mlir::Type to,
                        bool towardZero) {
  Registers values = tt::hasFp8Elements(from) ? fp8ToHalves(e, elements, from) : elements;
  llvm::Type *type = e.elementTypeOf(to);
  if (values.front()->getType() == type)
    return values;
  for (Value *&value : values)
    if (memoryBits(value->getType()) < 32)
      value = e.CreateFPExt(value, e.getFloatTy());
  if (tt::hasFp8Elements(to))
    return singlesToFp8(e, values, to, towardZero);
  for (Value *&value : values)
    value = towardZero ? roundTowardZero(e, value, to) : e.CreateFPCast(value, type);
  return values;
}

} // namespace tilescope::codegen
