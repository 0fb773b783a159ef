#include "compiler/codegen/Toolkit.h"

#include "compiler/support/Diagnostic.h"
#include "compiler/support/Format.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"

namespace tilescope {
namespace {

struct PartFacts {
  const char *name;
  const char *variable;
  const char *path;
  const char *purpose;
};

PartFacts factsOf(ToolkitPart part) {
  switch (part) {
  case ToolkitPart::Ptxas: return {"ptxas", "TILESCOPE_PTXAS", "/bin/ptxas", "make a cubin"};
  case ToolkitPart::Nvdisasm:
    return {"nvdisasm", "TILESCOPE_NVDISASM", "/bin/nvdisasm", "show SASS"};
  case ToolkitPart::Fatbinary:
    return {"fatbinary", "TILESCOPE_FATBINARY", "/bin/fatbinary", "make a fatbin"};
  case ToolkitPart::Libdevice: break;
  }
  return {"libdevice", "TILESCOPE_LIBDEVICE", "/nvvm/libdevice/libdevice.10.bc",
          "compile this kernel's math functions"};
}

std::string environment(const char *variable) {
  const char *value = std::getenv(variable);
  return value ? value : "";
}

std::vector<std::string> toolkitRoots() {
  std::vector<std::string> roots{environment("CUDA_HOME"), environment("CUDA_PATH")};
  std::string path = environment("PATH");
  for (llvm::StringRef folder : llvm::split(path, ':'))
    if (folder.starts_with("/"))
      roots.push_back(folder.str() + "/..");
  std::string data = environment("XDG_DATA_HOME");
  roots.emplace_back("/usr/local/cuda");
  roots.push_back((data.empty() ? environment("HOME") + "/.local/share" : data) +
                  "/tilescope/cuda");
  std::erase(roots, "");
  return roots;
}

} // namespace

std::string findToolkitPart(ToolkitPart part) {
  PartFacts facts = factsOf(part);
  if (std::string chosen = environment(facts.variable); !chosen.empty()) {
    if (llvm::sys::fs::is_regular_file(chosen))
      return chosen;
    throw Error(
        rules::environment, {},
        format("{0} is needed to {1}, and was not found: {2} names {3}, which is not a file",
               facts.name, facts.purpose, facts.variable, chosen));
  }
  for (const std::string &root : toolkitRoots())
    if (llvm::sys::fs::is_regular_file(root + facts.path))
      return root + facts.path;
  throw Error(rules::environment, {},
              format("{0} is needed to {1}, and was not found; install the CUDA Toolkit, 12.4 or "
                     "later, or set CUDA_HOME or {2}",
                     facts.name, facts.purpose, facts.variable));
}

} // namespace tilescope
