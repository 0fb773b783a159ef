#pragma once

// Modules that are files: the user's project, and installed packages. An import only finds the
// file. It is parsed and followed when one of its names is first used, so a kernel that takes one
// helper from a large library costs the few files on the way to that helper.

#include "compiler/frontend/imports/SearchPath.h"
#include "compiler/frontend/python/Evaluator.h"

namespace tilescope::frontend::imports {

class Importer {
public:
  /// `globals` belongs to `script`, which an import of that file gets in place of the saved text.
  Importer(World &world, std::string_view script, Scope &globals);
  Importer(const Importer &) = delete;
  Importer &operator=(const Importer &) = delete;

  /// In the order in which they were read.
  const std::vector<std::shared_ptr<const ParsedFile>> &files() const { return loaded; }
  bool isStale() const { return disk.hasChanged(); }

private:
  class FileModule;

  std::optional<Value> findTopLevel(const std::string &name);
  std::optional<Value> findPackage(std::string_view file, int level);
  /// The module `stem.py`, the package `stem/`, or an extension module, which is unknown.
  std::optional<Value> moduleAt(const Path &stem, const std::string &name, bool mayLackInit);
  FileModule &moduleOf(const Path &file, const std::string &name);
  void load(FileModule &module);
  Value installedVersion(Evaluator &evaluator, const Arguments &args);

  World &world;
  Path script;
  Scope &globals;
  Disk disk;
  SearchPath searchPath;
  std::map<std::string, Value> topLevel;
  std::map<std::string, FileModule *> modules;
  std::vector<std::shared_ptr<const ParsedFile>> loaded;
  int depth = 0;
  int64_t steps = 0;
};

} // namespace tilescope::frontend::imports
