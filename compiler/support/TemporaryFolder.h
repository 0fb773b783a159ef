#pragma once

#include "compiler/support/Diagnostic.h"

#include "llvm/Support/FileSystem.h"

#include <filesystem>

namespace tilescope {

/// A folder that only this user can read, and that is removed with all that is in it.
class TemporaryFolder {
public:
  explicit TemporaryFolder(const char *prefix) {
    llvm::SmallString<128> created;
    if (std::error_code error = llvm::sys::fs::createUniqueDirectory(prefix, created))
      throw Error(rules::environment, {}, "cannot make a temporary folder: " + error.message());
    folder = std::filesystem::absolute(created.c_str());
    std::filesystem::permissions(folder, std::filesystem::perms::owner_all);
  }
  ~TemporaryFolder() {
    std::error_code ignored;
    std::filesystem::remove_all(folder, ignored);
  }
  TemporaryFolder(const TemporaryFolder &) = delete;
  TemporaryFolder &operator=(const TemporaryFolder &) = delete;

  const std::string &path() const { return folder; }

private:
  std::string folder;
};

} // namespace tilescope
