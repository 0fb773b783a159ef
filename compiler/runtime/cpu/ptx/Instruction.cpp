#include "compiler/runtime/cpu/ptx/Instruction.h"

namespace tilescope::runtime::cpu::ptx {

using llvm::APFloat;

std::optional<Type> Type::parse(llvm::StringRef name) {
  if (name == "pred")
    return Type{1};
  Type type{.lanes = name.consume_back("x2") ? 2 : 1};
  type.semantics = llvm::StringSwitch<const llvm::fltSemantics *>(name)
                       .Case("f16", &APFloat::IEEEhalf())
                       .Case("bf16", &APFloat::BFloat())
                       .Case("tf32", &APFloat::FloatTF32())
                       .Case("f32", &APFloat::IEEEsingle())
                       .Case("f64", &APFloat::IEEEdouble())
                       .Case("e4m3", &APFloat::Float8E4M3FN())
                       .Case("e5m2", &APFloat::Float8E5M2())
                       .Case("e2m1", &APFloat::Float4E2M1FN())
                       .Default(nullptr);
  if (type.semantics) {
    type.bits = int(APFloat::semanticsSizeInBits(*type.semantics));
    return type;
  }
  type.isSigned = name.starts_with("s");
  bool isInteger = name.consume_front("s") || name.consume_front("u") || name.consume_front("b");
  if (!isInteger || name.getAsInteger(10, type.bits) ||
      !llvm::is_contained({8, 16, 32, 64}, type.bits) || type.totalBits() > 64)
    return std::nullopt;
  return type;
}

uint64_t Type::extend(uint64_t word) const {
  return isSigned ? llvm::SignExtend64(word, bits) : word & llvm::maxUIntN(bits);
}

APFloat Type::decode(uint64_t word, int lane) const {
  return {*semantics, llvm::APInt(bits, extend(word >> lane * bits))};
}

Mnemonic::Mnemonic(llvm::StringRef text) {
  auto [first, rest] = text.split('.');
  opcode = first;
  for (llvm::StringRef part : llvm::split(rest, '.')) {
    if (std::optional<Type> type = Type::parse(part))
      types.push_back(*type);
    else if (!part.empty())
      modifiers.push_back(part);
  }
}

bool Mnemonic::take(llvm::StringRef modifier) {
  auto *found = llvm::find(modifiers, modifier);
  if (found == modifiers.end())
    return false;
  modifiers.erase(found);
  return true;
}

int Mnemonic::takeOneOf(llvm::StringRef list) {
  int position = 0;
  for (llvm::StringRef modifier : llvm::split(list, ' ')) {
    if (take(modifier))
      return position;
    ++position;
  }
  return -1;
}

} // namespace tilescope::runtime::cpu::ptx
