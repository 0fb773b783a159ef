#pragma once

#include "compiler/support/Files.h"

#include "llvm/Support/FileSystem.h"

#include <filesystem>

namespace tilescope {

/// A new, empty folder that is removed with all that is in it.
class ScratchFolder {
public:
  ScratchFolder() {
    llvm::SmallString<128> created;
    if (std::error_code error = llvm::sys::fs::createUniqueDirectory("tilescope-test", created))
      throw std::system_error(error);
    folder = created.c_str();
  }
  ~ScratchFolder() {
    std::error_code ignored;
    std::filesystem::remove_all(folder, ignored);
  }
  ScratchFolder(const ScratchFolder &) = delete;
  ScratchFolder &operator=(const ScratchFolder &) = delete;

  std::string path(const std::string &name = ".") const { return folder / name; }

  /// Returns the file's path.
  std::string write(const std::string &name, std::string_view content) const {
    writeFile(path(name), content);
    return path(name);
  }

private:
  std::filesystem::path folder;
};

} // namespace tilescope
