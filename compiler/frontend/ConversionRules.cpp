#include "compiler/frontend/ConversionRules.h"

#include "compiler/frontend/Frontend.h"
#include "compiler/frontend/triton/Promotion.h"

namespace tilescope::frontend {

std::vector<std::string_view> ruleSetNames() { return {"triton-3.1", "triton-3.6", "triton-3.9"}; }

std::vector<ConversionRule> conversionRules() { return triton::allRules(); }

std::string_view explain(std::string_view ruleName) {
  for (const ConversionRule &rule : conversionRules())
    if (rule.name == ruleName)
      return rule.explanation;
  return {};
}

} // namespace tilescope::frontend
