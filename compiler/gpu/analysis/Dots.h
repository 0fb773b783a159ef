#pragma once

// How a dot is computed: on tensor cores, or by each thread for its own results.

#include "compiler/dialects/tt/Tt.h"
#include "compiler/gpu/layout/LinearLayout.h"

namespace tilescope::gpu {

/// For a dot that has been legalized.
bool usesTensorCores(tt::DotOp dot);

struct DotLayouts {
  /// Of A, B and the accumulator.
  std::array<LinearLayout, 3> operands;
  /// Their attributes, for tensor cores.
  llvm::SmallVector<mlir::Attribute> spellings;
};

/// Layouts for every dot of the kernel. Dots that feed one another get layouts that fit together.
llvm::MapVector<mlir::Operation *, DotLayouts> chooseDotLayouts(tt::FuncOp kernel, int numWarps);

} // namespace tilescope::gpu
