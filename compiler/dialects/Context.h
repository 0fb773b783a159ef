#pragma once

#include <memory>

namespace mlir {
class MLIRContext;
} // namespace mlir

namespace tilescope {

/// A single-threaded context with every dialect of the pipeline loaded. A context never frees its
/// types and locations, so a long-lived process replaces it now and then.
std::unique_ptr<mlir::MLIRContext> makeContext();

} // namespace tilescope
