#include "tests/diagnosis/Harness.h"

#include "compiler/pipeline/review/Edits.h"
#include "compiler/support/Format.h"

namespace tilescope::test {

using llvm::StringRef;

constexpr const char *path = "kernel.py";

std::string Source::set(StringRef setting) {
  auto [name, value] = setting.split('=');
  if (name == "rules")
    options.rules = value;
  else if (name == "arch")
    options.arch = value;
  else if (name == launch::option::grid)
    settings.options[name.str()] = value;
  else if (!value.empty())
    return settings.arguments.emplace(name, value).first->first;
  else
    return name.str();
  return "";
}

void Source::write(llvm::ArrayRef<std::string> parameters, StringRef body, StringRef globals) {
  std::vector<std::string> declared;
  for (StringRef name : parameters)
    if (!name.empty())
      declared.push_back(name.str() + (name.upper() == name ? ": tl.constexpr" : ""));
  text =
      format("import triton\nimport triton.language as tl\n\n{0}{1}@triton.jit\ndef kernel({2}):\n",
             globals, globals.empty() ? "" : "\n\n", llvm::join(declared, ", "));
  for (StringRef line : llvm::split(body.rtrim(), '\n'))
    text += format("    {0}\n", line);
}

std::unique_ptr<pipeline::Compilation> Source::compile() const {
  pipeline::Module module = pipeline::parseModule(SourceFile(path, text), options.rules);
  return std::make_unique<pipeline::Compilation>(
      pipeline::targetsOf(module, module->kernels().back(), {}).front(), settings, options);
}

Source Source::with(const Fix &fix) const {
  SourceFile original(path, text);
  return {pipeline::EditedSource(original, fix.edits).file().text(), settings, options};
}

std::vector<Diagnostic> checkedFindings(const pipeline::Compilation &compilation) {
  pipeline::Review review = pipeline::review(compilation);
  std::array reviews{&review};
  pipeline::checkFixes(reviews, {}, Severity::Note);
  return review.findings;
}

std::string spell(const std::vector<Diagnostic> &findings) {
  std::string text;
  for (const Diagnostic &finding : findings)
    text += format("{0} {1} {2}: {3}\n", finding.span.begin.line,
                   pipeline::nameOf(finding.severity), finding.rule, finding.message);
  return text;
}

} // namespace tilescope::test
