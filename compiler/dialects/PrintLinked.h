#pragma once

#include "compiler/support/StageText.h"

namespace mlir {
class Operation;
} // namespace mlir

namespace tilescope {

/// MLIR's own text of a TTIR or TTGIR module, with each op's line linked to its source.
StageText printLinked(mlir::Operation *module);

} // namespace tilescope
