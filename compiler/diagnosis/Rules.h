#pragma once

#include "compiler/diagnosis/Diagnosis.h"

namespace tilescope::diagnosis {

using Findings = std::vector<Diagnostic>;

void findAvoidableUpcasts(const Subject &subject, Findings &findings);
void findImplicitUpcasts(const Subject &subject, Findings &findings);
void findGuessedArguments(const Subject &subject, Findings &findings);

} // namespace tilescope::diagnosis
