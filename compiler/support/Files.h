#pragma once

// Whole files. Both functions throw an `Error` that names the file and the cause.

#include <string>
#include <string_view>

namespace tilescope {

std::string readFile(const std::string &path);

/// Leaves the old file or the new one, whole, whatever happens. It keeps a symbolic link and the
/// old file's permissions, and makes missing folders. A device or a pipe is simply written to.
void writeFile(const std::string &path, std::string_view content);

} // namespace tilescope
