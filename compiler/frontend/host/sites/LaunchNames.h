#pragma once

#include "compiler/frontend/host/sites/Launcher.h"

namespace tilescope::frontend::host {

/// Names the launches of one kernel by what tells them apart: `maximum`, `bf16,CAUSAL=True`. No
/// line number goes into a name, since the launch file refers to it while the text is edited.
void nameLaunches(llvm::ArrayRef<Site *> sites);

} // namespace tilescope::frontend::host
