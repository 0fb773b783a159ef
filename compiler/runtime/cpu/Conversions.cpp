#include "compiler/runtime/cpu/Conversions.h"

#include "compiler/runtime/arrays/SmallFloats.h"

namespace tilescope::runtime::cpu {
namespace {

template <typename From, typename To>
Loop castLoop() {
  return loopOf<From>([](From value) { return static_cast<To>(value); });
}

Loop wrapLoop(DType dtype) {
  switch (dtype) {
  case DType::I1: return loopOf<uint32_t>([](uint32_t lane) { return lane & 1; });
  case DType::I8:
    return loopOf<uint32_t>([](uint32_t lane) { return llvm::SignExtend32<8>(lane); });
  case DType::U8: return castLoop<uint32_t, uint8_t>();
  case DType::I16: return castLoop<uint32_t, int16_t>();
  case DType::U16: return castLoop<uint32_t, uint16_t>();
  default: return nullptr;
  }
}

/// PTX's `cvt.rzi`. A NaN gives 0, or only the top bit where either side has 64 bits.
template <typename From, typename To>
Loop saturateLoop() {
  return loopOf<From>([](From value) {
    using Limits = std::numeric_limits<To>;
    if (std::isnan(value))
      return sizeof(From) == 8 || sizeof(To) == 8 ? To(uint64_t(1) << (8 * sizeof(To) - 1)) : To(0);
    if (value <= From(Limits::min()))
      return Limits::min();
    return value >= From(Limits::max()) ? Limits::max() : To(value);
  });
}

/// A GPU has no 8-bit registers, so 8-bit results saturate at 16 bits and then wrap.
Loop floatToIntegerLoop(DType from, DType to) {
  return visitFloatLane(from, [&]<typename From>(From) {
    if (bitWidth(to) <= 16)
      return isSignedInteger(to) ? saturateLoop<From, int16_t>() : saturateLoop<From, uint16_t>();
    return visitIntegerLane(to, []<typename To>(To) { return saturateLoop<From, To>(); });
  });
}

Register integerToInteger(Emitter &out, const Register &lanes, DType from, DType to) {
  if (laneBytes(from) > laneBytes(to))
    return narrow(out, out.map(castLoop<uint64_t, uint32_t>(), 4, lanes), to);
  if (laneBytes(from) == laneBytes(to))
    return narrow(out, lanes, to);
  return out.map(isSignedInteger(from) ? castLoop<int32_t, int64_t>()
                                       : castLoop<uint32_t, uint64_t>(),
                 8, lanes);
}

/// Lanes for the float `to`. For a small float they are not yet rounded, and will round only once.
Register toFloatLanes(Emitter &out, const Register &lanes, DType from, DType to, bool towardZero) {
  if (isFloat(from) && laneBytes(from) == laneBytes(to))
    return lanes;
  Loop loop = visitLane(from, [&]<typename From>(From) {
    using Widest = std::conditional_t<sizeof(From) == 8, From, double>;
    if (to == DType::Fp64)
      return castLoop<From, double>();
    if (towardZero && from == DType::Fp64)
      return loopOf<double>([](double value) { return narrowTowardZero(value); });
    if (to == DType::Fp32 || bitWidth(from) <= 16)
      return castLoop<From, float>();
    return loopOf<From>([](From value) { return narrowToOdd(Widest(value)); });
  });
  return out.map(loop, laneBytes(to), lanes);
}

} // namespace

Register narrow(Emitter &out, const Register &lanes, DType dtype) {
  Loop loop = wrapLoop(dtype);
  if (isSmallFloat(dtype))
    loop = visitSmallFloat(dtype, []<typename Small>(Small) {
      return loopOf<float>([](float value) { return Small::decode(Small::encode(value)); });
    });
  return loop ? out.map(loop, 4, lanes) : lanes;
}

Register convert(Emitter &out, const Register &lanes, DType from, DType to, bool towardZero) {
  if (from == to)
    return lanes;
  if (to == DType::I1)
    return out.map(
        visitLane(from,
                  []<typename T>(T) { return loopOf<T>([](T value) { return value != 0; }); }),
        4, lanes);
  if (isInteger(to))
    return isInteger(from)
               ? integerToInteger(out, lanes, from, to)
               : narrow(out, out.map(floatToIntegerLoop(from, to), laneBytes(to), lanes), to);
  Register wide = toFloatLanes(out, lanes, from, to, towardZero);
  if (!towardZero || !isSmallFloat(to))
    return narrow(out, wide, to);
  Loop truncate = visitSmallFloat(to, []<typename Small>(Small) {
    return loopOf<float>([](float value) { return Small::decode(Small::encodeTowardZero(value)); });
  });
  return out.map(truncate, 4, wide);
}

Register toBits(Emitter &out, const Register &lanes, DType dtype) {
  if (!isSmallFloat(dtype))
    return lanes;
  Loop encode = visitSmallFloat(dtype, []<typename Small>(Small) {
    return loopOf<float>([](float value) { return Small::encodeExact(value); });
  });
  return out.map(encode, 4, lanes);
}

Register fromBits(Emitter &out, const Register &bits, DType dtype) {
  if (dtype == DType::I1)
    return convert(out, bits, DType::U8, dtype);
  if (!isSmallFloat(dtype))
    return narrow(out, bits, dtype);
  Loop decode = visitSmallFloat(dtype, []<typename Small>(Small) {
    return loopOf<uint32_t>([](uint32_t lane) { return Small::decode(lane); });
  });
  return out.map(decode, 4, bits);
}

} // namespace tilescope::runtime::cpu
