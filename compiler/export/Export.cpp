#include "compiler/export/Export.h"

#include "compiler/support/Diagnostic.h"
#include "compiler/support/Files.h"
#include "compiler/support/Format.h"

#include "llvm/Support/JSON.h"

namespace tilescope {
namespace {

namespace json = llvm::json;

std::string extensionOf(ExportFormat kind) { return kind == ExportFormat::Cubin ? "cubin" : "ptx"; }

json::Value toJson(Number number) {
  // JSON has no spelling for these.
  if (const auto *real = std::get_if<double>(&number); real && !std::isfinite(*real))
    return std::isnan(*real) ? "float('nan')" : *real > 0 ? "float('inf')" : "float('-inf')";
  return std::visit([](auto value) { return json::Value(value); }, number);
}

void describeParameter(json::OStream &out, const KernelParameter &parameter) {
  out.attribute("name", parameter.name);
  out.attribute("type", (parameter.isPointer ? "*" : "") + std::string(nameOf(parameter.dtype)));
  out.attribute("bytes", parameter.isPointer ? 8 : byteSize(parameter.dtype));
  out.attribute(parameter.isPointer ? "alignment" : "multiple_of", parameter.divisibility);
}

/// Constexprs, and the integers equal to 1 that the launcher compiles in.
void describeConstants(json::OStream &out, const GpuKernel &kernel, const Launch &launch) {
  for (const Argument &argument : launch.arguments) {
    auto isThisOne = [&](const KernelParameter &passed) { return passed.name == argument.name; };
    if (llvm::any_of(kernel.parameters, isThisOne))
      continue;
    const auto *scalar = std::get_if<ScalarArgument>(&argument.value);
    if (const auto *constant = std::get_if<ConstantArgument>(&argument.value))
      out.attribute(argument.name, constant->expression);
    else if (scalar && scalar->value)
      out.attribute(argument.name, toJson(*scalar->value));
  }
}

} // namespace

ExportFormat parseExportFormat(std::string_view name) {
  for (ExportFormat kind : {ExportFormat::Cubin, ExportFormat::Ptx})
    if (name == extensionOf(kind))
      return kind;
  if (name == "fatbin" || name == "c" || name == "python")
    throw Error(rules::unsupported, {},
                format("this version cannot export as '{0}'; use cubin or ptx", name));
  throw Error(rules::badInput, {}, format("'{0}' is not an export format; use cubin or ptx", name));
}

std::string describeKernel(const GpuKernel &kernel, const Launch &launch, ExportFormat kind) {
  std::string text;
  llvm::raw_string_ostream stream(text);
  json::OStream out(stream, /*IndentSize=*/2);
  out.object([&] {
    out.attribute("version", 1);
    out.attribute("file", kernel.entry + "." + extensionOf(kind));
    out.attribute("entry", kernel.entry);
    out.attribute("arch", kernel.arch);
    out.attributeArray("parameters", [&] {
      for (const KernelParameter &parameter : kernel.parameters)
        out.object([&] { describeParameter(out, parameter); });
    });
    out.attributeObject("constants", [&] { describeConstants(out, kernel, launch); });
    out.attribute("grid", launch.grid ? json::Value(json::Array(*launch.grid)) : nullptr);
    out.attribute("threads", kernel.threads);
    out.attribute("num_warps", kernel.threads / 32);
    out.attribute("num_stages", launch.numStages);
    out.attribute("shared_bytes", kernel.sharedBytes);
    // Whoever assembles exported PTX decides its registers.
    if (kind == ExportFormat::Cubin) {
      out.attribute("registers", kernel.registers);
      out.attribute("spill_bytes", kernel.spillBytes);
    }
  });
  return text + "\n";
}

std::vector<std::string> exportKernel(const GpuKernel &kernel, const Launch &launch,
                                      ExportFormat kind, const std::string &folder) {
  const std::string &code = kind == ExportFormat::Cubin ? kernel.cubin : kernel.ptx;
  if (code.empty() || kernel.boundsChecked)
    throw Error(rules::internal, {}, "an export needs finished code without bounds checks");
  std::string stem = std::filesystem::path(folder) / kernel.entry;
  std::vector<std::string> paths{stem + "." + extensionOf(kind), stem + ".json"};
  writeFile(paths[0], code);
  writeFile(paths[1], describeKernel(kernel, launch, kind));
  return paths;
}

} // namespace tilescope
