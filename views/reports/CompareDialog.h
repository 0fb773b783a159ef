#pragma once

#include "views/charts/Picture.h"

class QWidget;

namespace tilescope::views {

/// Asks what to compare the results with, starting from `last`. `array` is the one in view.
std::optional<Expectation> askForExpectation(QWidget *parent, const QString &array,
                                             const Expectation &last);

} // namespace tilescope::views
