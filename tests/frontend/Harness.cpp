#include "tests/frontend/Harness.h"

#include "compiler/launch/Resolve.h"
#include "compiler/support/Format.h"

namespace tilescope::frontend {

TestModule::TestModule(std::string text, std::string_view path)
    : source(SourceFile(path, std::move(text))) {}

const KernelInfo &TestModule::kernel(std::string_view name) const {
  for (const KernelInfo &each : source.kernels())
    if (each.name == name)
      return each;
  throw std::runtime_error(format("no kernel is named {0}", name));
}

Launch TestModule::launch(const KernelInfo &kernel, const ArgumentTexts &arguments) const {
  launch::LaunchSources sources;
  sources.user.arguments = arguments;
  sources.complete = [&](Launch &made) {
    for (const ParameterInfo &parameter : kernel.parameters)
      if (parameter.declared && !arguments.contains(parameter.name))
        made.arguments.push_back(
            {parameter.name, *parameter.declared, ArgumentOrigin::Declaration});
    made.grid = {1, 1, 1};
  };
  for (const ParameterInfo &parameter : kernel.parameters)
    sources.parameters.push_back(parameter.name);
  return launch::resolve(sources).launch;
}

TypedKernel TestModule::type(std::string_view name, const ArgumentTexts &arguments,
                             const TypingOptions &options) {
  static const std::unique_ptr<mlir::MLIRContext> context = makeContext();
  return source.type(*context, kernel(name), launch(kernel(name), arguments), options);
}

std::string spell(const TypedSpan &entry) {
  if (entry.dtype == "constexpr")
    return entry.value;
  return entry.shape.empty()
             ? entry.dtype
             : format("{0}[{1:$[,]}]", entry.dtype, llvm::iterator_range(entry.shape));
}

std::string typeOfVariable(const TypedKernel &kernel, std::string_view name) {
  for (const TypedSpan &entry : llvm::reverse(kernel.variables))
    if (entry.name == name)
      return spell(entry);
  return "";
}

std::string spellDiagnostics(const TypedKernel &kernel) {
  std::string text;
  for (const Diagnostic &diagnostic : kernel.diagnostics)
    text += format("{0}{1}: {2} [{3}]", text.empty() ? "" : "\n", diagnostic.span.begin.line,
                   diagnostic.message, diagnostic.rule);
  return text;
}

} // namespace tilescope::frontend
