#pragma once

// Every level of IR holds scalars and tiles. These treat a scalar as a tile of rank 0.

#include "mlir/IR/BuiltinTypes.h"

namespace tilescope {

inline bool isTile(mlir::Type type) { return llvm::isa<mlir::RankedTensorType>(type); }

inline llvm::ArrayRef<int64_t> shapeOf(mlir::Type type) {
  auto tile = llvm::dyn_cast<mlir::RankedTensorType>(type);
  return tile ? tile.getShape() : llvm::ArrayRef<int64_t>();
}

inline int64_t elementCount(mlir::Type type) {
  return mlir::ShapedType::getNumElements(shapeOf(type));
}

inline mlir::Type tileOrScalar(llvm::ArrayRef<int64_t> shape, mlir::Type element) {
  return shape.empty() ? element : mlir::RankedTensorType::get(shape, element);
}

/// `type` with other elements, keeping its shape and layout.
inline mlir::Type withElement(mlir::Type type, mlir::Type element) {
  auto tile = llvm::dyn_cast<mlir::RankedTensorType>(type);
  return tile ? tile.clone(element) : element;
}

} // namespace tilescope
