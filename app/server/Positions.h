#pragma once

// LSP counts lines and UTF-16 units from 0, where a `Position` counts lines and bytes from 1.

#include "app/server/Request.h"
#include "compiler/support/SourceFile.h"

namespace tilescope::server {

json::Object positionToLsp(Position position, const SourceFile &source);
/// A span that is not in `source` becomes its very start.
json::Object rangeToLsp(const Span &span, const SourceFile &source);

/// Throws a `RequestError` if `position` is not one.
Position positionFromLsp(const json::Object &position, const SourceFile &source);

} // namespace tilescope::server
