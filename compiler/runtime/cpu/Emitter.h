#pragma once

// Lays out registers and collects steps. It knows nothing of the IR.

#include "compiler/runtime/cpu/Loop.h"
#include "compiler/runtime/cpu/Machine.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/SmallVector.h"

#include <map>

namespace tilescope::runtime::cpu {

/// A place in every frame. Steps keep only the offset: once the translator drops its last copy of
/// a register, later steps reuse the place, which keeps a frame small enough to stay in cache.
struct Register {
  size_t offset = 0;
  /// Zero for a value that a slice leaves out.
  size_t count = 0;
  int laneBytes = 4;
  std::shared_ptr<void> claim;
};

using Registers = llvm::SmallVector<Register, 2>;
using Indices = llvm::SmallVector<int64_t, 4>;

/// Lanes of a register, as an array with any strides.
struct View {
  Register base;
  Indices strides;
  int64_t start = 0;
};

Indices rowMajor(llvm::ArrayRef<int64_t> shape);

class Emitter {
public:
  Register allocate(size_t count, int laneBytes);
  size_t registerBytes() const { return end; }

  void add(Step step) { steps.push_back(std::move(step)); }
  /// Returns the steps that `body` adds, and does not keep them.
  Steps collect(llvm::function_ref<void()> body);

  Register fill(uint64_t lane, size_t count, int laneBytes);
  /// The loop's output for inputs of one length.
  Register map(Loop loop, int laneBytes, llvm::ArrayRef<Register> inputs);

  void copy(const View &to, const View &from, llvm::ArrayRef<int64_t> shape);
  /// A dense copy of the view.
  Register gather(const View &from, llvm::ArrayRef<int64_t> shape);
  Register splat(const Register &scalar, size_t count);
  /// Copies all at once, so a source may be another pair's target.
  void assign(llvm::ArrayRef<Register> to, llvm::ArrayRef<Register> from);

private:
  Steps steps;
  size_t end = 0;
  /// Offsets, by size in bytes.
  std::map<size_t, std::vector<size_t>> unclaimed;
};

} // namespace tilescope::runtime::cpu
