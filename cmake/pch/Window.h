// The precompiled header of the window.

#include <QtWidgets>

#include <Qsci/qsciscintilla.h>

#include <algorithm>
#include <array>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <vector>
