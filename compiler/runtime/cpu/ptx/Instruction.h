#pragma once

// What one PTX instruction computes, for the instructions that inline PTX commonly holds.

#include "llvm/ADT/APFloat.h"
#include "llvm/ADT/SmallVector.h"
#include "llvm/ADT/StringRef.h"

#include <array>
#include <functional>
#include <optional>

namespace tilescope::runtime::cpu::ptx {

/// `s32`, `pred`, `bf16x2`
struct Type {
  static std::optional<Type> parse(llvm::StringRef name);

  /// The value in the low end of a register, extended by the type's sign.
  uint64_t extend(uint64_t word) const;
  int totalBits() const { return bits * lanes; }
  llvm::APFloat decode(uint64_t word, int lane = 0) const;

  /// Of one lane.
  int bits = 32;
  int lanes = 1;
  bool isSigned = false;
  /// Null unless it is a float.
  const llvm::fltSemantics *semantics = nullptr;
};

/// `cvt.rn.f16.f32` as its opcode, its modifiers and its types. Whoever gives an instruction its
/// meaning takes the modifiers that it follows, so any that remain are not understood.
struct Mnemonic {
  explicit Mnemonic(llvm::StringRef text);

  bool take(llvm::StringRef modifier);
  /// The position in `list`, which has spaces between, of the first that is there; or -1.
  int takeOneOf(llvm::StringRef list);

  llvm::StringRef opcode;
  llvm::SmallVector<llvm::StringRef> modifiers;
  llvm::SmallVector<Type, 2> types;
};

using Sources = std::array<uint64_t, 4>;

struct Operation {
  size_t sourceCount = 0;
  /// Null for an instruction that is not known.
  std::function<uint64_t(const Sources &)> compute;
};

Operation integerOperation(Mnemonic &mnemonic);
Operation floatOperation(Mnemonic &mnemonic);
Operation conversion(Mnemonic &mnemonic);

} // namespace tilescope::runtime::cpu::ptx
