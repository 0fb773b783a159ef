// Loads, stores and atomics. The host moves bits; the steps around it give them their dtype.

#include "compiler/runtime/arrays/Elements.h"
#include "compiler/runtime/cpu/Arithmetic.h"
#include "compiler/runtime/cpu/Conversions.h"
#include "compiler/runtime/cpu/Translator.h"

namespace tilescope::runtime::cpu {
namespace {

/// A register that may be absent, as a step finds it.
class Optional {
public:
  explicit Optional(const Register &place) : offset(place.offset), present(place.count != 0) {}

  void *in(Frame &frame) const { return present ? frame.at(offset) : nullptr; }

private:
  size_t offset;
  bool present;
};

uint64_t addFloats(DType dtype, uint64_t a, uint64_t b) {
  if (dtype != DType::Fp32)
    return elementBits(dtype, toDouble(readElement(dtype, &a)) + toDouble(readElement(dtype, &b)));
  // The GPU's fp32 atomic flushes subnormal inputs and results to zero.
  auto flushed = [](uint32_t bits) { return bits & 0x7f800000 ? bits : bits & 0x80000000; };
  return flushed(
      std::bit_cast<uint32_t>(std::bit_cast<float>(flushed(a)) + std::bit_cast<float>(flushed(b))));
}

/// Both are the bits that memory holds.
uint64_t applyAtomic(typed::AtomicKind kind, DType dtype, uint64_t old, uint64_t operand) {
  auto isBelow = [&](uint64_t a, uint64_t b) {
    return isSignedInteger(dtype) ? int64_t(laneOf(dtype, a)) < int64_t(laneOf(dtype, b)) : a < b;
  };
  switch (kind) {
  case typed::AtomicKind::Add:
    return isFloat(dtype) ? addFloats(dtype, old, operand) : old + operand;
  case typed::AtomicKind::And: return old & operand;
  case typed::AtomicKind::Or: return old | operand;
  case typed::AtomicKind::Xor: return old ^ operand;
  case typed::AtomicKind::Min: return isBelow(operand, old) ? operand : old;
  case typed::AtomicKind::Max: return isBelow(old, operand) ? operand : old;
  case typed::AtomicKind::Exchange: break;
  }
  return operand;
}

DType elementOf(mlir::Operation *op) {
  return typed::pointeeOf(op->getOperand(0).getType()).value_or(DType::U64);
}

} // namespace

std::function<Access(Frame &)> Translator::prepareAccess(mlir::Operation *op) {
  Register pointers = read(op->getOperand(0));
  Register mask = maskOf(op) ? read(maskOf(op)) : Register();
  return [site = siteNumbers.at(op), dtype = elementOf(op), count = pointers.count,
          addresses = pointers.offset, mask = Optional(mask)](Frame &frame) {
    return Access{site, dtype, count, frame.at<uint64_t>(addresses),
                  static_cast<const uint32_t *>(mask.in(frame))};
  };
}

Registers Translator::translateLoad(typed::LoadOp op) {
  Register bits = allocateFor(op.getResult());
  out.add([access = prepareAccess(op), to = Optional(bits)](Frame &frame) {
    frame.host.load(access(frame), to.in(frame));
  });
  if (!needs(op))
    return {};
  DType dtype = elementOf(op);
  Register values = fromBits(out, bits, dtype);
  if (!op.getMask() || !op.getOther())
    return {values};
  return {out.map(selectLoop(dtype), values.laneBytes,
                  {read(op.getMask()), values, read(op.getOther())})};
}

Registers Translator::translateStore(typed::StoreOp op) {
  Register bits = slice ? Register() : toBits(out, read(op.getValue()), elementOf(op));
  out.add([access = prepareAccess(op), from = Optional(bits)](Frame &frame) {
    frame.host.store(access(frame), from.in(frame));
  });
  return {};
}

Registers Translator::translateAtomic(mlir::Operation *op) {
  DType dtype = elementOf(op);
  auto bitsOf = [&](mlir::Value value) {
    return slice ? Register() : toBits(out, read(value), dtype);
  };
  auto swap = llvm::dyn_cast<typed::AtomicCasOp>(op);
  auto plain = llvm::dyn_cast<typed::AtomicOp>(op);
  Register operand = bitsOf(swap ? swap.getValue() : plain.getValue());
  Register expected = swap ? bitsOf(swap.getExpected()) : Register();
  Register old = allocateFor(op->getResult(0));
  out.add([dtype, kind = swap ? typed::AtomicKind::Exchange : plain.getKind(),
           access = prepareAccess(op), operand = Optional(operand), expected = Optional(expected),
           old = Optional(old)](Frame &frame) {
    auto element = [&, bytes = laneBytes(dtype),
                    used = llvm::maxUIntN(bitWidth(dtype))](const Optional &lanes, size_t i) {
      return readLane(lanes.in(frame), bytes, i) & used;
    };
    auto update = [&](size_t i, uint64_t before) {
      bool holds = !expected.in(frame) || before == element(expected, i);
      return holds ? applyAtomic(kind, dtype, before, element(operand, i)) : before;
    };
    frame.host.update(access(frame), update, old.in(frame));
  });
  return needs(op->getResult(0)) ? Registers{fromBits(out, old, dtype)} : Registers();
}

} // namespace tilescope::runtime::cpu
