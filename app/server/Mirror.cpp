#include "app/server/Mirror.h"

#include "compiler/support/Files.h"

#include "llvm/Support/Base64.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/xxhash.h"

namespace tilescope::server {

json::Object Mirror::take(const json::Object &params) {
  if (std::string name = stringAt(params, "name", ""); !name.empty()) {
    llvm::SmallString<128> cache;
    if (!llvm::sys::path::cache_directory(cache))
      throw RequestError{RequestError::InternalError, "there is no home folder to keep files in"};
    root = std::filesystem::path(cache.c_str()) / "tilescope/mirrors" /
           llvm::utohexstr(llvm::xxh3_64bits(name));
    std::filesystem::remove_all(root);
    std::filesystem::create_directories(root);
    std::filesystem::permissions(root, std::filesystem::perms::owner_all);
  }
  const json::Array *files = params.getArray("files");
  if (root.empty() || !files)
    throw RequestError{RequestError::InvalidParams, "a mirror needs files, and at first a name"};

  for (const json::Value &value : *files) {
    const json::Object *file = value.getAsObject();
    // Normalising an absolute path leaves no `..` that could lead out of the folder.
    std::filesystem::path path =
        std::filesystem::path(file ? stringAt(*file, "path") : "").lexically_normal();
    std::vector<char> bytes;
    if (!path.is_absolute() ||
        llvm::errorToBool(llvm::decodeBase64(stringAt(*file, "data"), bytes)))
      throw RequestError{RequestError::InvalidParams,
                         "a file needs an absolute path and base64 data"};
    std::filesystem::path copy = root / path.relative_path();
    std::filesystem::create_directories(copy.parent_path());
    writeFile(copy, {bytes.data(), bytes.size()});
  }
  return json::Object{{"root", root.string()}};
}

} // namespace tilescope::server
