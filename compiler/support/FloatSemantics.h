#pragma once

#include "compiler/support/DType.h"

#include "llvm/ADT/APFloat.h"

namespace tilescope {

/// The format of a float dtype.
const llvm::fltSemantics &semanticsOf(DType dtype);

} // namespace tilescope
