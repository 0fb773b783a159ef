#pragma once

// Between layouts and the attributes that spell them in TTGIR.

#include "compiler/dialects/ttg/Ttg.h"
#include "compiler/gpu/layout/LinearLayout.h"

namespace tilescope::gpu {

/// The layout of a TTGIR tile. A scalar is replicated.
LinearLayout layoutOf(mlir::Type type, int numWarps);

BitMap placementOf(ttg::MemDescType type);
ttg::MemDescType sharedType(mlir::RankedTensorType tile, const BitMap &placement);

/// The same memory, seen as the transposed matrix.
ttg::MemDescType transposedView(ttg::MemDescType matrix);

/// Finds the most familiar spelling of each layout, and always the same one for the same layout.
class Speller {
public:
  explicit Speller(mlir::MLIRContext *context) : context(context) {}

  /// Offers a spelling, to be used for every layout that it describes.
  void prefer(mlir::Attribute encoding) { known.push_back(encoding); }

  mlir::RankedTensorType withLayout(mlir::Type tile, const LinearLayout &layout);

private:
  struct Spelled {
    Shape shape;
    LinearLayout layout;
    mlir::Attribute encoding;
  };

  mlir::Attribute reuse(Shape shape, const LinearLayout &layout);
  mlir::Attribute invent(Shape shape, const LinearLayout &layout);

  mlir::MLIRContext *context;
  llvm::SmallVector<mlir::Attribute> known;
  std::vector<Spelled> spelled;
};

} // namespace tilescope::gpu
