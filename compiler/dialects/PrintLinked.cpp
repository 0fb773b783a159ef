#include "compiler/dialects/PrintLinked.h"

#include "compiler/dialects/Locations.h"

#include "mlir/IR/AsmState.h"
#include "mlir/IR/Operation.h"

#include <map>

namespace tilescope {

StageText printLinked(mlir::Operation *module) {
  std::string text;
  llvm::raw_string_ostream out(text);
  mlir::AsmState::LocationMap places;
  mlir::AsmState state(module, mlir::OpPrintingFlags().assumeVerified().printNameLocAsPrefix(),
                       &places);
  module->print(out, state);

  StageText stage;
  // Triton takes its barrier from MLIR's GPU dialect, which is too large to link for one op.
  for (llvm::StringRef line : llvm::split(llvm::StringRef(text).rtrim(), '\n')) {
    bool isBarrier = line.ltrim() == "tt.barrier";
    stage.text += isBarrier ? line.take_front(line.find('t')).str() + "gpu.barrier" : line.str();
    stage.text += '\n';
  }

  std::map<int, mlir::Operation *> byLine;
  for (auto [op, place] : places)
    byLine.emplace(place.first, op);
  for (auto [line, op] : byLine)
    if (Origin origin = originOf(op->getLoc()); !origin.sources.empty())
      stage.links.push_back({line, std::move(origin.sources), origin.mark});
  return stage;
}

} // namespace tilescope
