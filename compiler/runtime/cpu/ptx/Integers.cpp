// PTX's instructions on integers, bits and predicates.

#include "compiler/runtime/cpu/ptx/Instruction.h"

namespace tilescope::runtime::cpu::ptx {
namespace {

using Wide = __int128_t;

uint64_t permuteBytes(const Sources &x) {
  uint64_t bytes = x[1] << 32 | uint32_t(x[0]), result = 0;
  for (int i = 0; i < 4; ++i) {
    uint64_t selector = x[2] >> 4 * i, byte = bytes >> 8 * (selector & 7) & 0xff;
    result |= (selector & 8 ? (byte >> 7) * 0xff : byte) << 8 * i;
  }
  return result;
}

uint64_t lookUpLogic(const Sources &x) {
  uint64_t result = 0;
  for (int row = 0; row < 8; ++row)
    if (x[3] >> row & 1)
      result |= (row & 4 ? x[0] : ~x[0]) & (row & 2 ? x[1] : ~x[1]) & (row & 1 ? x[2] : ~x[2]);
  return result;
}

uint64_t extractField(Type type, const Sources &x) {
  int start = uint8_t(x[1]), length = uint8_t(x[2]);
  if (length == 0)
    return 0;
  uint64_t field =
      uint64_t((type.isSigned ? Wide(int64_t(type.extend(x[0]))) : type.extend(x[0])) >>
               std::min(start, type.bits));
  return Type{std::min(length, 64), 1, type.isSigned}.extend(field);
}

uint64_t insertField(const Sources &x) {
  unsigned start = uint8_t(x[2]), length = std::min<unsigned>(uint8_t(x[3]), 64);
  if (start >= 64)
    return x[1];
  uint64_t mask = llvm::maskTrailingOnes<uint64_t>(length) << start;
  return (x[1] & ~mask) | (x[0] << start & mask);
}

Operation bitOperation(Mnemonic &mnemonic, Type type) {
  llvm::StringRef op = mnemonic.opcode;
#define DEFINE(name, count, expression)                                                            \
  if (op == (name))                                                                                \
    return {count, [=](const Sources &x) -> uint64_t { return expression; }};
  DEFINE("and", 2, x[0] & x[1])
  DEFINE("or", 2, x[0] | x[1])
  DEFINE("xor", 2, x[0] ^ x[1])
  DEFINE("not", 1, ~x[0])
  DEFINE("cnot", 1, type.extend(x[0]) == 0)
  DEFINE("shl", 2, uint32_t(x[1]) < 64 ? x[0] << uint32_t(x[1]) : 0)
  DEFINE("popc", 1, std::popcount(type.extend(x[0])))
  DEFINE("clz", 1, type.bits - std::bit_width(type.extend(x[0])))
  DEFINE("brev", 1, llvm::reverseBits(x[0]) >> (64 - type.bits))
  DEFINE("bfe", 3, extractField(type, x))
  DEFINE("bfi", 4, insertField(x))
  DEFINE("prmt", 3, permuteBytes(x))
  DEFINE("lop3", 4, lookUpLogic(x))
#undef DEFINE
  if (op == "bfind")
    return {1, [type, asShift = mnemonic.take("shiftamt")](const Sources &x) -> uint64_t {
              uint64_t word = type.extend(x[0]);
              int top = std::bit_width(type.isSigned && int64_t(word) < 0 ? ~word : word) - 1;
              return asShift && top >= 0 ? type.bits - 1 - top : top;
            }};
  if (op == "shf")
    return {3, [isLeft = mnemonic.takeOneOf("l r") == 0,
                wraps = mnemonic.takeOneOf("wrap clamp") == 0](const Sources &x) {
              uint32_t amount = wraps ? x[2] & 31 : std::min<uint32_t>(x[2], 32);
              uint64_t both = x[1] << 32 | uint32_t(x[0]);
              return isLeft ? both << amount >> 32 : both >> amount;
            }};
  return {};
}

Operation dotOfBytes(Type first, Type second) {
  return {3, [=](const Sources &x) {
            uint64_t sum = x[2];
            for (int shift = 0; shift < 32; shift += 8)
              sum += Type{8, 1, first.isSigned}.extend(x[0] >> shift) *
                     Type{8, 1, second.isSigned}.extend(x[1] >> shift);
            return sum;
          }};
}

Operation arithmetic(Mnemonic &mnemonic, Type type) {
  llvm::StringRef op = mnemonic.opcode;
  auto value = [type](uint64_t word) {
    return type.isSigned ? Wide(int64_t(type.extend(word))) : Wide(type.extend(word));
  };
  bool saturates = (op == "add" || op == "sub") && mnemonic.take("sat");
  auto limited = [saturates](Wide sum) {
    return saturates ? std::clamp<Wide>(sum, INT32_MIN, INT32_MAX) : sum;
  };
#define DEFINE(name, count, expression)                                                            \
  if (op == (name))                                                                                \
    return {count, [=](const Sources &x) {                                                         \
              [[maybe_unused]] Wide a = value(x[0]), b = value(x[1]);                              \
              return uint64_t(expression);                                                         \
            }};
  DEFINE("add", 2, limited(a + b))
  DEFINE("sub", 2, limited(a - b))
  DEFINE("div", 2, b == 0 ? -1 : a / b)
  DEFINE("rem", 2, b == 0 ? -1 : a % b)
  DEFINE("abs", 1, a < 0 ? -a : a)
  DEFINE("neg", 1, -a)
  DEFINE("min", 2, std::min(a, b))
  DEFINE("max", 2, std::max(a, b))
  DEFINE("sad", 3, x[2] + (a < b ? b - a : a - b))
  DEFINE("shr", 2, a >> std::min<uint32_t>(x[1], 64))
  if (op == "mul" || op == "mad") {
    int shift = mnemonic.takeOneOf("hi lo wide") == 0 ? type.bits : 0;
    DEFINE("mul", 2, __uint128_t(a) * b >> shift)
    DEFINE("mad", 3, (__uint128_t(a) * b >> shift) + x[2])
  }
  if (op == "setp") {
    int relation = mnemonic.takeOneOf("lt le gt ge lo ls hi hs eq ne");
    if (relation >= 0)
      DEFINE("setp", 2,
             (std::array{a<b, a <= b, a> b, a >= b, a == b,
                         a != b}[relation < 4 ? relation : relation - 4]))
  }
#undef DEFINE
  return {};
}

} // namespace

Operation integerOperation(Mnemonic &mnemonic) {
  Type type = mnemonic.types.back();
  if (mnemonic.opcode == "dp4a")
    return dotOfBytes(mnemonic.types.front(), type);
  Operation single = arithmetic(mnemonic, type);
  if (!single.compute)
    return type.lanes == 1 ? bitOperation(mnemonic, type) : Operation();
  if (type.lanes == 1)
    return single;
  return {single.sourceCount, [=](const Sources &x) {
            uint64_t high = single.compute({x[0] >> type.bits, x[1] >> type.bits});
            return high << type.bits | (single.compute(x) & llvm::maxUIntN(type.bits));
          }};
}

} // namespace tilescope::runtime::cpu::ptx
