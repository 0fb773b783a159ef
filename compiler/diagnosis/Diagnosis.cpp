#include "compiler/diagnosis/Rules.h"

namespace tilescope::diagnosis {

std::vector<Diagnostic> diagnose(const Subject &subject) {
  Findings findings;
  for (auto rule : {findGuessedArguments, findAvoidableUpcasts, findImplicitUpcasts})
    rule(subject, findings);

  // An unrolled loop, or a helper that is called twice, repeats its findings. The first rule to
  // speak of a conversion is the most specific.
  std::map<std::tuple<Span, std::optional<DType>, std::optional<DType>>, Diagnostic> byPlace;
  for (const Diagnostic &finding : findings)
    byPlace.try_emplace({finding.span, finding.from, finding.to}, finding);
  auto ordered = llvm::make_second_range(byPlace);
  return {ordered.begin(), ordered.end()};
}

std::vector<std::string> ruleNames() {
  return {rules::avoidableUpcast, rules::implicitUpcast, rules::guessedArguments};
}

Mark markOf(const Diagnostic &finding) {
  bool isUpcast = finding.rule == rules::avoidableUpcast || finding.rule == rules::implicitUpcast;
  return isUpcast ? Mark::Upcast : Mark::None;
}

} // namespace tilescope::diagnosis
