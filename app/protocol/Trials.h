#pragma once

#include "views/reports/TuneView.h"

#include <QJsonObject>

namespace tilescope::protocol {

/// Reads a `tilescope/trial`.
views::Trial readTrial(const QJsonObject &json);

} // namespace tilescope::protocol
