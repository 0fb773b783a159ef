#pragma once

#include <optional>

namespace tilescope::runtime {

/// What a GPU can do at its highest clocks, from the figures that its driver gives.
struct Peaks {
  double gbps = 0;
  /// Fused multiply-adds in fp32, counted as two.
  double tflops = 0;
  /// Dense fp16 dots; 0 where the architecture alone does not tell.
  double tensorTflops = 0;
};

/// Nothing if the driver withholds a figure.
std::optional<Peaks> peaksOf(int device);

} // namespace tilescope::runtime
