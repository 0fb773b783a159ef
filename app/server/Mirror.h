#pragma once

#include "app/server/Request.h"

#include <filesystem>

namespace tilescope::server {

/// Answers `tilescope/mirror`: keeps copies of the files of a client on another machine, at their
/// own paths under one folder of the user's cache.
class Mirror {
public:
  json::Object take(const json::Object &params);

private:
  std::filesystem::path root;
};

} // namespace tilescope::server
