#include "compiler/dialects/Context.h"

#include "compiler/dialects/ttg/Ttg.h"
#include "compiler/dialects/typed/Typed.h"

namespace tilescope {

std::unique_ptr<mlir::MLIRContext> makeContext() {
  auto context = std::make_unique<mlir::MLIRContext>(mlir::MLIRContext::Threading::DISABLED);
  context->loadDialect<typed::TypedDialect, tt::TtDialect, ttg::TtgDialect>();
  return context;
}

} // namespace tilescope
