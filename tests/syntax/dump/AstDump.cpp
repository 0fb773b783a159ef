// Prints the tree and the errors of standard input, for compare_with_cpython.py.

#include "compiler/syntax/Outline.h"
#include "compiler/syntax/Parser.h"

#include "llvm/Support/MemoryBuffer.h"

int main() {
  using namespace tilescope;
  auto input = llvm::MemoryBuffer::getSTDIN();
  if (!input)
    return 2;
  SourceFile file("input.py", (*input)->getBuffer().str());
  auto begin = std::chrono::steady_clock::now();
  syntax::Tree tree = syntax::parseModule(file);
  std::chrono::duration<double> seconds = std::chrono::steady_clock::now() - begin;
  llvm::outs() << syntax::print(syntax::outlineOf(tree)).text;
  llvm::errs() << seconds.count() << "\n";
  for (const Diagnostic &error : tree.errors)
    llvm::errs() << error.span.begin.line << ": " << error.message << "\n";
  return tree.errors.empty() ? 0 : 1;
}
