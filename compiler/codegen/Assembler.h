#pragma once

// NVIDIA's tools, run as child processes.

#include "compiler/codegen/GpuKernel.h"

namespace tilescope::codegen {

/// Runs ptxas on the kernel's PTX, and fills in its cubin, registers and spills.
void runPtxas(GpuKernel &kernel);

/// The cubins of assembled kernels, each for another architecture, in one file.
std::string makeFatbin(const std::vector<GpuKernel> &kernels);

/// Assembles `ptx` with its line table, which changes no instruction, and disassembles the result.
std::string disassemble(const std::string &ptx, const std::string &arch);

} // namespace tilescope::codegen
