#include "compiler/diagnosis/Upcasts.h"

namespace tilescope::diagnosis {

Diagnostic Upcast::finding(Severity severity, const char *rule, std::string message) const {
  Diagnostic finding{severity, rule, origin.span(), std::move(message), {}, from, to};
  for (size_t call = 1; call < origin.sources.size(); ++call)
    finding.notes.push_back({origin.sources[call], "called from here"});
  return finding;
}

bool spreads(mlir::Operation *op) {
  return llvm::isa_and_present<typed::SplatOp, typed::BroadcastOp, typed::ExpandDimsOp>(op);
}

mlir::Value beforeSpreading(mlir::Value value) {
  while (spreads(value.getDefiningOp()))
    value = value.getDefiningOp()->getOperand(0);
  return value;
}

std::vector<Upcast> upcastsOf(const Subject &subject) {
  std::vector<Upcast> upcasts;
  if (!subject.typed)
    return upcasts;
  subject.typed->walk([&](typed::CastOp cast) {
    Origin origin = originOf(cast.getLoc());
    std::optional<DType> from = typed::dtypeOf(cast.getInput().getType());
    std::optional<DType> to = typed::dtypeOf(cast.getType());
    if (origin.mark != Mark::Upcast || !from || !to ||
        beforeSpreading(cast.getInput()).getDefiningOp<typed::ConstantOp>())
      return;
    constexpr size_t longestQuote = 40;
    std::string_view text = subject.source.textOf(origin.span());
    bool isQuotable = origin.span().file == subject.source.path() && !text.empty() &&
                      text.size() <= longestQuote && text.find('\n') == std::string_view::npos;
    upcasts.push_back({cast, origin, *from, *to, isQuotable ? std::string(text) : "this value"});
  });
  return upcasts;
}

} // namespace tilescope::diagnosis
