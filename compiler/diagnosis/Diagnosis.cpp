#include "compiler/diagnosis/Diagnosis.h"

#include "compiler/diagnosis/Review.h"

namespace tilescope::diagnosis {

void diagnose(const Subject &subject, std::vector<Diagnostic> &findings) {
  auto refusal = std::ranges::find(findings, rules::refused, &Diagnostic::rule);
  Review review(subject, refusal == findings.end() ? nullptr : &*refusal);
  for (const Rule *rule : catalogue())
    review.apply(*rule);

  // A helper that is called twice repeats its findings.
  using Key = std::tuple<Span, std::string, std::optional<DType>, std::optional<DType>>;
  std::map<Key, Diagnostic *> byPlace;
  for (Diagnostic &finding : review.findings) {
    Diagnostic *&kept = byPlace[{finding.span, finding.rule, finding.from, finding.to}];
    if (!kept || finding.severity < kept->severity)
      kept = &finding;
  }
  for (Diagnostic *finding : llvm::make_second_range(byPlace))
    findings.push_back(std::move(*finding));
}

Mark markOf(const Diagnostic &finding) {
  const Rule *rule = findRule(finding.rule);
  return rule && finding.from ? rule->mark : Mark::None;
}

} // namespace tilescope::diagnosis
