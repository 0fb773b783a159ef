// tilec compile: one stage of one launch.

#include "app/cli/Invocation.h"
#include "compiler/launch/Expression.h"
#include "compiler/support/Files.h"
#include "compiler/syntax/Outline.h"

namespace tilescope::cli {
namespace {

using namespace pipeline;

void emit(const Options &options, const std::string &content) {
  if (options.output.empty() || options.output == "-")
    llvm::outs() << content;
  else
    writeFile(options.output, content);
}

/// The chosen kernel's tree, or the whole file's. Neither needs a kernel that compiles.
syntax::OutlineNode chosenTree(Invocation &invocation) {
  const Options &options = invocation.options;
  if (options.kernel.empty() && options.launch.empty()) {
    Input input = invocation.open(options.files.front());
    if (input.modules.size() == 1) {
      invocation.reporter.report(input.modules.front()->syntaxErrors());
      return input.modules.front()->outline();
    }
  }
  Target target = invocation.target();
  return target.module->outline(target.kernel);
}

Stage stageNamed(llvm::StringRef name) {
  return llvm::StringSwitch<Stage>(name)
      .Case("typed", Stage::Typed)
      .Case("ttir", Stage::Ttir)
      .Case("ttgir", Stage::Ttgir)
      .Case("llvm", Stage::Llvm)
      .Case("ptx", Stage::Ptx)
      .Default(Stage::Sass);
}

} // namespace

void compile(Invocation &invocation) {
  const Options &options = invocation.options;
  if (options.emit == "ast") {
    emit(options, syntax::print(chosenTree(invocation)).text);
    return;
  }
  bool isBinary = options.emit == "cubin";
  if (isBinary && options.output.empty() && llvm::outs().is_displayed())
    launch::reject("a cubin is not text; name a file for it with -o");
  if (auto compilation = invocation.compileOrReport(invocation.target(), invocation.defaultArch()))
    emit(options, isBinary ? compilation->backend().assemble().cubin
                           : compilation->stage(stageNamed(options.emit)).text);
}

} // namespace tilescope::cli
