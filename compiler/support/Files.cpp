#include "compiler/support/Files.h"

#include "compiler/support/Diagnostic.h"
#include "compiler/support/Format.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"

#include <filesystem>
#include <unistd.h>

namespace tilescope {
namespace {

namespace fs = std::filesystem;

std::error_code writeAndClose(int descriptor, std::string_view content) {
  llvm::raw_fd_ostream out(descriptor, /*shouldClose=*/true, /*unbuffered=*/true);
  out << content;
  fsync(descriptor);
  out.close();
  std::error_code error = out.error();
  out.clear_error();
  return error;
}

std::error_code writeInPlace(const std::string &path, std::string_view content) {
  int descriptor = -1;
  if (std::error_code error = llvm::sys::fs::openFileForWrite(path, descriptor))
    return error;
  return writeAndClose(descriptor, content);
}

std::error_code replace(const std::string &path, std::string_view content) {
  std::error_code error;
  fs::file_status old = fs::status(path, error);
  if (fs::exists(old) && !fs::is_regular_file(old))
    return writeInPlace(path, content);
  if (fs::exists(old) && access(path.c_str(), W_OK) != 0)
    return llvm::errnoAsErrorCode();

  fs::path target = fs::weakly_canonical(fs::absolute(path, error), error);
  if (!error)
    fs::create_directories(target.parent_path(), error);
  if (error)
    return error;

  int descriptor = -1;
  llvm::SmallString<128> name;
  llvm::sys::fs::createUniquePath(".tilescope-%%%%%%%%", name, /*MakeAbsolute=*/false);
  fs::path temporary = target.parent_path() / name.c_str();
  error =
      llvm::sys::fs::openFileForWrite(temporary.string(), descriptor, llvm::sys::fs::CD_CreateNew);
  if (error)
    return error;
  error = writeAndClose(descriptor, content);
  if (!error && fs::exists(old))
    fs::permissions(temporary, old.permissions(), error);
  if (!error)
    fs::rename(temporary, target, error);
  if (error)
    unlink(temporary.c_str());
  return error;
}

} // namespace

std::string readFile(const std::string &path) {
  // Read, and not mapped: another program may shorten the file meanwhile.
  auto buffer = llvm::MemoryBuffer::getFile(path, /*IsText=*/false,
                                            /*RequiresNullTerminator=*/true, /*IsVolatile=*/true);
  if (!buffer)
    throw Error(rules::badInput, {},
                format("cannot read {0}: {1}", path, buffer.getError().message()));
  return (*buffer)->getBuffer().str();
}

void writeFile(const std::string &path, std::string_view content) {
  if (std::error_code error = replace(path, content))
    throw Error(rules::environment, {}, format("cannot write {0}: {1}", path, error.message()));
}

} // namespace tilescope
