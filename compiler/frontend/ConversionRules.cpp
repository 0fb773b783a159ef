#include "compiler/frontend/ConversionRules.h"

#include "compiler/frontend/triton/Promotion.h"

namespace tilescope::frontend {

std::vector<ConversionRule> conversionRules() { return triton::allRules(); }

std::string_view explain(std::string_view ruleName) {
  for (const ConversionRule &rule : conversionRules())
    if (rule.name == ruleName)
      return rule.explanation;
  return {};
}

} // namespace tilescope::frontend
