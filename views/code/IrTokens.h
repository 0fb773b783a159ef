#pragma once

#include <QByteArray>

namespace tilescope::views {

enum class IrSyntax { Mlir, Llvm, Ptx, Sass };

enum class IrToken : char { Plain, Punctuation, Comment, Operation, Keyword, Type, Number, String };

/// One `IrToken` for each byte of `line`. No token goes on to the next line.
QByteArray classifyIrLine(IrSyntax syntax, QByteArrayView line);

} // namespace tilescope::views
