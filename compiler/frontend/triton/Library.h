#pragma once

// The functions of `triton.language` that are themselves jit functions, written in Python.

#include "compiler/frontend/triton/Package.h"

namespace tilescope::frontend::triton {

/// The definition of that name, whose code sees the language as `tl` and the library's private
/// functions in `tl.standard`. Null if there is none.
const syntax::FunctionDef *libraryFunction(std::string_view name);

bool isLibraryFunction(const JitFunction &function);

} // namespace tilescope::frontend::triton
