#pragma once

#include <memory>

namespace mlir {
class MLIRContext;
} // namespace mlir

namespace tilescope {

/// A single-threaded context with every dialect of the pipeline loaded. A context never frees its
/// types and locations, so a long-lived process replaces it now and then.
std::unique_ptr<mlir::MLIRContext> makeContext();

/// The same, for one owner at a time. Making a context costs as much as typing a small kernel, so
/// one that is given back serves a few more owners before it is replaced.
std::shared_ptr<mlir::MLIRContext> borrowContext();

} // namespace tilescope
