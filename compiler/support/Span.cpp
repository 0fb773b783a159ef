#include "compiler/support/Span.h"

#include <mutex>
#include <set>
#include <string>

namespace tilescope {

std::string_view internPath(std::string_view path) {
  static std::mutex mutex;
  static std::set<std::string, std::less<>> paths;
  std::scoped_lock lock(mutex);
  auto found = paths.find(path);
  return found != paths.end() ? *found : *paths.emplace(path).first;
}

} // namespace tilescope
