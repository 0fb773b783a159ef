#pragma once

// A compiled kernel as files that another program can load.

#include "compiler/codegen/GpuKernel.h"
#include "compiler/launch/Launch.h"

namespace tilescope {

enum class ExportFormat { Cubin, Ptx };

/// Throws an `Error` that lists the formats.
ExportFormat parseExportFormat(std::string_view name);

/// What a caller needs to launch the kernel, as JSON. docs/export.md describes it.
std::string describeKernel(const GpuKernel &kernel, const Launch &launch, ExportFormat kind);

/// Writes `folder/ENTRY.cubin` or `.ptx` and `folder/ENTRY.json`, each atomically, and returns
/// their paths. Makes the folder. A cubin needs an assembled kernel; PTX does not. Throws `Error`.
std::vector<std::string> exportKernel(const GpuKernel &kernel, const Launch &launch,
                                      ExportFormat kind, const std::string &folder);

} // namespace tilescope
