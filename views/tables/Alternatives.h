#pragma once

#include "views/Results.h"

namespace tilescope::views {

/// The values that an argument is most likely to be changed to: the same array in other dtypes, the
/// other truth value, or powers of two. Its own value is not among them.
QStringList alternativesTo(const Argument &argument);

/// The dtypes that an array of floats may be changed to.
const QStringList &floatDtypes();

/// `text` with `dtype` for its own, if it is an array of floats or a pointer to floats.
std::optional<QString> withFloatDtype(const QString &text, const QString &dtype);

} // namespace tilescope::views
