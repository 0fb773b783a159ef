#pragma once

// Python 3.12 text to a tree.

#include "compiler/support/SourceFile.h"
#include "compiler/syntax/Ast.h"

namespace tilescope::syntax {

/// No tree is deeper than this, so code that recurses over one needs no check of its own.
inline constexpr int maxTreeDepth = 600;

/// Does not throw. A statement with a syntax error becomes a `BrokenStmt`, and parsing goes on
/// after it. The file may be indented as a whole.
Tree parseModule(const SourceFile &file);

/// Parses text that is one expression, such as `2, tl.float16`. Does not throw.
Tree parseExpression(const SourceFile &file);

} // namespace tilescope::syntax
