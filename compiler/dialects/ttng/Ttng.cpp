#include "compiler/dialects/ttng/Ttng.h"

#include "compiler/dialects/ttng/Ttng.dialect.defs.inc"
#define GET_OP_CLASSES
#include "compiler/dialects/ttng/Ttng.op.defs.inc"

namespace tilescope::ttng {

void TtngDialect::initialize() {
  addOperations<
#define GET_OP_LIST
#include "compiler/dialects/ttng/Ttng.op.defs.inc" // NOLINT(readability-duplicate-include)
      >();
}

} // namespace tilescope::ttng
