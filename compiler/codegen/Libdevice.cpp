#include "compiler/codegen/Libdevice.h"

#include "compiler/codegen/Toolkit.h"
#include "compiler/support/Diagnostic.h"
#include "compiler/support/Files.h"
#include "compiler/support/Format.h"

#include "llvm/Bitcode/BitcodeReader.h"
#include "llvm/IR/Instructions.h"
#include "llvm/Linker/Linker.h"

namespace tilescope::codegen {
namespace {

bool isLibdeviceCall(const llvm::Function &function) {
  return function.isDeclaration() && function.getName().starts_with("__nv_");
}

Span firstUse(const LlvmKernel &kernel, const llvm::Function &function) {
  unsigned line = llvm::cast<llvm::Instruction>(function.user_back())->getDebugLoc().getLine();
  return kernel.origins[line - 1].span();
}

} // namespace

void linkLibdevice(LlvmKernel &kernel) {
  llvm::Module &module = *kernel.module;
  if (llvm::none_of(module, isLibdeviceCall))
    return;
  std::string path = findToolkitPart(ToolkitPart::Libdevice);
  std::string bitcode = readFile(path);
  auto library = llvm::getLazyBitcodeModule(llvm::MemoryBufferRef(bitcode, path), *kernel.context);
  if (!library)
    throw Error(rules::environment, {},
                format("{0} is not libdevice: {1}", path, llvm::toString(library.takeError())));
  (*library)->setTargetTriple(module.getTargetTriple());
  (*library)->setDataLayout(module.getDataLayout());

  for (const llvm::Function &wanted : llvm::make_filter_range(module, isLibdeviceCall)) {
    llvm::Function *found = (*library)->getFunction(wanted.getName());
    if (!found || found->getFunctionType() != wanted.getFunctionType())
      throw Error(rules::unsupported, firstUse(kernel, wanted),
                  format("libdevice has no `{0}` for these types", wanted.getName()));
  }
  if (llvm::Linker::linkModules(module, std::move(*library), llvm::Linker::LinkOnlyNeeded))
    throw Error(rules::environment, {}, format("cannot link {0}", path));
  for (llvm::Function &function : module)
    if (!function.isDeclaration() && function.getName() != kernel.entry)
      function.setLinkage(llvm::GlobalValue::InternalLinkage);
}

} // namespace tilescope::codegen
