#pragma once

// NVIDIA's tools, run as child processes.

#include "compiler/codegen/GpuKernel.h"

namespace tilescope::codegen {

/// Runs ptxas on the kernel's PTX, and fills in its cubin, registers and spills.
void runPtxas(GpuKernel &kernel);

/// The cubins of assembled kernels, each for another architecture, in one file.
std::string makeFatbin(const std::vector<GpuKernel> &kernels);

std::string disassemble(const std::string &cubin);

} // namespace tilescope::codegen
