#pragma once

#include "compiler/support/StageText.h"

namespace mlir {
class Operation;
} // namespace mlir

namespace tilescope::typed {

/// Typed IR as the pane shows it: `%pixels = load %p, mask %m : u16[2048]`. Takes a `KernelOp`, or
/// the module that holds one.
StageText printTyped(mlir::Operation *kernel);

} // namespace tilescope::typed
