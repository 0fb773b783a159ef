#pragma once

#include <string>
#include <vector>

namespace tilescope::cli {

using Row = std::vector<std::string>;

/// Prints to standard output, with each column as wide as its widest cell.
void printTable(const std::vector<Row> &rows);

} // namespace tilescope::cli
