#pragma once

#include "compiler/frontend/ModuleState.h"
#include "compiler/frontend/host/libraries/Autograd.h"
#include "compiler/frontend/host/libraries/Benchmarks.h"
#include "compiler/frontend/host/libraries/Pytest.h"
#include "compiler/frontend/host/sites/Launcher.h"

namespace tilescope::frontend::host {

/// The models that remember something about one file's run.
struct Models {
  explicit Models(ModuleState &state);

  ArrayLibrary torch;
  ArrayLibrary numpy;
  Autograd autograd;
  Pytest pytest;
  Benchmarks benchmarks;
  Launcher launcher;
};

} // namespace tilescope::frontend::host
