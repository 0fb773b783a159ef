#pragma once

#include "mlir/IR/BuiltinOps.h"

namespace tilescope::lowering {

/// Folds constants and shape changes, and removes repeated and dead ops, from TTIR.
void simplify(mlir::ModuleOp module);

} // namespace tilescope::lowering
