#pragma once

#include <string>

namespace tilescope {

enum class ToolkitPart { Ptxas, Nvdisasm, Fatbinary, Libdevice };

/// The path of a part of the CUDA Toolkit. Throws an `Error` that says how to get a missing one.
///
/// `$TILESCOPE_PTXAS`, `$TILESCOPE_NVDISASM`, `$TILESCOPE_FATBINARY` or `$TILESCOPE_LIBDEVICE`
/// names the file, and then nothing else is tried. Otherwise the toolkit is looked for in
/// `$CUDA_HOME`, `$CUDA_PATH`, above the folders of `$PATH`, in /usr/local/cuda, and in
/// `$XDG_DATA_HOME/tilescope/cuda`, where set-up puts NVIDIA's wheels. Under each, the parts are
/// bin/ptxas, bin/nvdisasm, bin/fatbinary and nvvm/libdevice/libdevice.10.bc.
std::string findToolkitPart(ToolkitPart part);

} // namespace tilescope
