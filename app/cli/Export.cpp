// tilec export: a binary with its signature and launch settings.

#include "app/cli/Invocation.h"
#include "compiler/pipeline/Execution.h"

namespace tilescope::cli {

void exportKernel(Invocation &invocation) {
  ExportFormat kind = parseExportFormat(invocation.options.format);
  if (auto compilation = invocation.compileOrReport(invocation.target(), invocation.defaultArch()))
    for (const std::string &path :
         pipeline::exportTo(*compilation, kind, invocation.options.output))
      llvm::outs() << path << '\n';
}

} // namespace tilescope::cli
