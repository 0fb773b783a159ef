#pragma once

#include "compiler/codegen/emit/Emitter.h"
#include "compiler/gpu/layout/Swizzle.h"

namespace tilescope::codegen {

/// The address that lies `offset` bytes into the program's shared memory.
llvm::Value *sharedAddress(Emitter &e, llvm::Value *offset);

/// One side's view of a tile in shared memory, at the places of gpu/layout/Swizzle.h.
class SharedTile {
public:
  SharedTile(Emitter &e, const LinearLayout &layout, const BitMap &placement, llvm::Type *element,
             int start, bool isLoad);

  /// These move the registers whose indices have the value `round` in the bits that have no place.
  void store(const Registers &tile, Index round = 0);
  void load(Registers &tile, Index round = 0);

private:
  Index size() const { return 1U << members.images.size(); }
  llvm::SmallVector<Index> heads(Index round) const;
  std::pair<llvm::Value *, int> locate(Index head);
  Registers loadWords(llvm::Value *address);

  Emitter &e;
  LinearLayout layout;
  BitMap placement;
  llvm::Type *element;
  int elementBytes;
  int start;
  gpu::SharedAccess access;
  BitMap members;
  Index threadBits = 0;
  llvm::Value *threadOffset = nullptr;
  llvm::SmallDenseMap<Index, llvm::Value *> addresses;
};

} // namespace tilescope::codegen
