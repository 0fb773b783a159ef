#include "compiler/frontend/ConversionRules.h"

#include "compiler/frontend/Frontend.h"
#include "compiler/frontend/triton/Rules.h"

namespace tilescope::frontend {

std::vector<std::string_view> ruleSetNames() {
  std::vector<std::string_view> names;
  for (triton::Release release : triton::allReleases)
    names.push_back(ruleSetName(release));
  return names;
}

std::vector<ConversionRule> conversionRules() {
  std::vector<ConversionRule> rules;
  for (const triton::RuleStatement &statement : triton::allRules())
    rules.push_back({statement.name, statement.text});
  return rules;
}

std::string_view explain(std::string_view ruleName) {
  for (const ConversionRule &rule : conversionRules())
    if (rule.name == ruleName)
      return rule.explanation;
  return {};
}

} // namespace tilescope::frontend
