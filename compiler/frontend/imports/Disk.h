#pragma once

// What the front end sees of the file system. It only reads, and it remembers what it saw, so that
// it can tell when an import would turn out differently.

#include "compiler/support/SourceFile.h"
#include "compiler/syntax/Ast.h"

#include <filesystem>
#include <map>
#include <memory>

namespace tilescope::frontend::imports {

using Path = std::filesystem::path;

struct ParsedFile {
  SourceFile source;
  syntax::Tree tree;
};

class Disk {
public:
  bool isFile(const Path &path) { return look(path).kind == Kind::File; }
  bool isFolder(const Path &path) { return look(path).kind == Kind::Folder; }
  /// Empty if it cannot be read.
  std::string text(const Path &file);
  /// Sorted. A later change to the folder's entries counts as a change.
  const std::vector<Path> &entries(const Path &folder);
  /// Null if it cannot be read. The process keeps the trees of files that have not changed.
  std::shared_ptr<const ParsedFile> parse(const Path &file);

  /// Whether anything that was asked about has appeared, gone or been written since.
  bool hasChanged() const;

  enum class Kind { Missing, File, Folder };
  struct Stamp {
    Kind kind = Kind::Missing;
    /// The time of the last write, the size and the inode.
    std::array<uint64_t, 3> version{};

    friend bool operator==(const Stamp &, const Stamp &) = default;
  };

private:
  struct Sighting {
    Stamp stamp;
    bool wasRead = false;
  };
  const Stamp &look(const Path &path, bool reads = false);

  std::map<std::string, Sighting> seen;
  std::map<std::string, std::vector<Path>> listings;
};

} // namespace tilescope::frontend::imports
