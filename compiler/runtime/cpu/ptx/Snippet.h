#pragma once

// A piece of inline PTX, as one thread runs it.

#include "compiler/runtime/cpu/ptx/Instruction.h"

#include "llvm/ADT/STLFunctionalExtras.h"

#include <string>
#include <vector>

namespace tilescope::runtime::cpu::ptx {

/// Thrown for a statement that cannot be run.
struct Unknown {
  std::string statement;
};

class Snippet {
public:
  /// `$0` to `$(operandCount - 1)` become the first registers.
  Snippet(llvm::StringRef text, size_t operandCount);

  /// Registers to run on, with the snippet's constants in place.
  const std::vector<uint64_t> &initialRegisters() const { return initial; }
  /// Calls `onJump` at each branch that is taken.
  void run(std::vector<uint64_t> &registers, llvm::function_ref<void()> onJump) const;

private:
  friend class Reader;

  /// One register, or several that share `bits` equally, the lowest first.
  struct Operand {
    llvm::SmallVector<size_t, 1> parts;
    int bits = 64;
    bool isNegated = false;

    uint64_t read(const std::vector<uint64_t> &registers) const;
    void write(std::vector<uint64_t> &registers, uint64_t word) const;
  };

  struct Statement {
    std::optional<Operand> guard;
    /// Null for a branch.
    std::function<uint64_t(const Sources &)> compute;
    Operand target;
    std::vector<Operand> sources;
    size_t jump = 0;
  };

  std::vector<uint64_t> initial;
  std::vector<Statement> statements;
};

} // namespace tilescope::runtime::cpu::ptx
