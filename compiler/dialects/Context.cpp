#include "compiler/dialects/Context.h"

#include "compiler/dialects/ttng/Ttng.h"
#include "compiler/dialects/typed/Typed.h"

#include <mutex>

namespace tilescope {
namespace {

constexpr int maxLoans = 32;
constexpr size_t maxSpares = 2;

struct Spare {
  std::unique_ptr<mlir::MLIRContext> context;
  int loans = 0;
};

struct Spares {
  std::mutex mutex;
  std::vector<Spare> contexts;
};

} // namespace

std::unique_ptr<mlir::MLIRContext> makeContext() {
  auto context = std::make_unique<mlir::MLIRContext>(mlir::MLIRContext::Threading::DISABLED);
  context->loadDialect<typed::TypedDialect, tt::TtDialect, ttg::TtgDialect, ttng::TtngDialect>();
  return context;
}

std::shared_ptr<mlir::MLIRContext> borrowContext() {
  // Never destroyed, since a thread may give a context back while the process exits.
  static Spares &spares = *new Spares;
  Spare spare;
  if (std::scoped_lock lock(spares.mutex); !spares.contexts.empty()) {
    spare = std::move(spares.contexts.back());
    spares.contexts.pop_back();
  }
  auto giveBack = [loans = spare.loans + 1](mlir::MLIRContext *context) {
    Spare used{std::unique_ptr<mlir::MLIRContext>(context), loans};
    std::scoped_lock lock(spares.mutex);
    if (loans < maxLoans && spares.contexts.size() < maxSpares)
      spares.contexts.push_back(std::move(used));
  };
  return {(spare.context ? std::move(spare.context) : makeContext()).release(), giveBack};
}

} // namespace tilescope
