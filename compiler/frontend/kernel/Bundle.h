#pragma once

// Values that hold tiles: a tile, a tuple, or a language's own record such as a block pointer.
// Control flow carries them as flat lists.

#include "compiler/frontend/kernel/Builder.h"
#include "compiler/frontend/python/World.h"

namespace tilescope::frontend {

class Bundle : public Object {
public:
  /// A copy that holds other tiles of the same types.
  virtual Bundle &with(World &world, Tiles others) const = 0;
  /// Its type is this text and this shape.
  std::string typeName() const override = 0;
  virtual llvm::ArrayRef<int64_t> shape() const = 0;

  Tiles tiles;
};

Tiles tilesIn(const Value &value);
/// `model` with its tiles replaced by the first of `tiles`, which are consumed.
Value withTiles(World &world, const Value &model, llvm::ArrayRef<mlir::Value> &tiles);
/// Their tiles have the same types, and their compile-time parts are equal.
bool haveSameType(const Value &a, const Value &b);
/// For messages: `fp16[128]`, `the compile-time value 3`.
std::string describe(const Value &value);

} // namespace tilescope::frontend
