#pragma once

#include "compiler/codegen/emit/Emitter.h"

namespace tilescope::codegen {

/// Adds the functions that the checks call, to a module that has no kernel yet.
void addCheckFunctions(llvm::Module &module);

/// The checks of one load, store or atomic, by the protocol of `CheckState`. In a kernel without
/// bounds checks it does nothing.
class BoundsChecks {
public:
  BoundsChecks(Emitter &e, mlir::Operation *op);

  /// Narrows the predicate of an access to `count` elements to the threads that stay in bounds.
  void guard(Builder::Access &access, int count);

private:
  Emitter &e;
  size_t site;
};

} // namespace tilescope::codegen
