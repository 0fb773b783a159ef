#include "tests/java/Kernel.h"

#include "compiler/support/Format.h"

#include "llvm/ADT/StringExtras.h"

namespace tilescope {

Kernel::Kernel(const pipeline::Input &input, const std::string &name,
               launch::LaunchSettings settings, const std::string &launch)
    : compilation(pipeline::select(input, {name, launch}).at(0), std::move(settings),
                  pipeline::CompileOptions()) {}

Kernel::Kernel(const std::string &text, launch::LaunchSettings settings)
    : Kernel(pipeline::inputOf(std::make_shared<frontend::SourceModule>(SourceFile("K.java", text)),
                               {}),
             "", std::move(settings)) {}

std::string Kernel::error() const {
  for (const Diagnostic &finding : compilation.findings())
    if (finding.severity == Severity::Error)
      return format("{0}: {1}: {2}", finding.span.begin.line, finding.rule, finding.message);
  return "";
}

std::string Kernel::typeOf(const std::string &name) const {
  std::string type;
  for (const auto *list : {&compilation.typed().parameters, &compilation.typed().variables})
    for (const frontend::TypedSpan &entry : *list)
      if (entry.name == name)
        type = !entry.value.empty()
                   ? entry.value
                   : entry.dtype + (entry.shape.empty() ? "" : runtime::spellIndices(entry.shape));
  return type;
}

void Kernel::run() {
  arrays = pipeline::bind(compilation);
  runtime::RunReport report = pipeline::run(compilation, {}, arrays, /*boundsChecked=*/true);
  for (const Diagnostic &diagnostic : report.diagnostics)
    ADD_FAILURE() << diagnostic.message;
  printed = report.printed;
}

std::vector<std::string> Kernel::consumed() const {
  std::vector<std::string> words;
  for (llvm::StringRef line : llvm::split(llvm::StringRef(printed).rtrim(), '\n'))
    words.push_back(line.rsplit(' ').second.str());
  return words;
}

} // namespace tilescope
