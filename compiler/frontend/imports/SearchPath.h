#pragma once

// Where Python would look for a top-level module, worked out without running Python.
// docs/launch-sites.md lists the folders in order.

#include "compiler/frontend/imports/Disk.h"

namespace tilescope::frontend::imports {

class SearchPath {
public:
  /// `script` is absolute, and need not exist.
  SearchPath(Disk &disk, Path script);

  /// The folders near the script, and those that the user has named.
  const std::vector<Path> &projectFolders();
  /// The site-packages of each environment in sight, and the folders that their .pth files add.
  const std::vector<Path> &installedFolders();
  /// Where an editable install says that a package is, without `.py`.
  std::optional<Path> editable(const std::string &name);

private:
  std::vector<Path> ancestors() const;
  void addConfigured(std::vector<Path> &folders);
  std::vector<Path> environments();
  void addSitePackages(const Path &prefix);
  void readEditableFinder(const Path &file);

  Disk &disk;
  Path script;
  std::optional<std::vector<Path>> project;
  std::optional<std::vector<Path>> installed;
  std::map<std::string, Path> editables;
};

/// Absolute, with no `.` or `..` and no separator at the end.
Path normalized(const Path &path);

} // namespace tilescope::frontend::imports
