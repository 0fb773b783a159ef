#include "compiler/runtime/cuda/Peaks.h"

#include "compiler/runtime/cuda/Driver.h"

namespace tilescope::runtime {

std::optional<Peaks> peaksOf(int index) {
  using cuda::DeviceAttribute;
  const cuda::Driver &api = cuda::driver();
  int device = 0;
  api.device(&device, index);
  auto figure = [&](DeviceAttribute attribute) {
    int value = 0;
    bool isGiven =
        api.deviceAttribute.unchecked(&value, attribute, device) == cuda::Result::Success;
    return isGiven ? value : 0;
  };
  int arch = 10 * figure(DeviceAttribute::Major) + figure(DeviceAttribute::Minor);
  double teraCycles =
      1e-9 * figure(DeviceAttribute::ClockKilohertz) * figure(DeviceAttribute::Multiprocessors);
  // Memory moves data on both edges of its clock.
  double gbps = 2e-6 * figure(DeviceAttribute::MemoryClockKilohertz) *
                figure(DeviceAttribute::MemoryBusBits) / 8;
  if (teraCycles <= 0 || gbps <= 0)
    return std::nullopt;
  int flopsPerCycle = arch == 80 ? 128 : 256;
  int tensorFlopsPerCycle = arch == 80 ? 2048 : arch == 90 ? 4096 : arch == 100 ? 8192 : 0;
  return Peaks{gbps, teraCycles * flopsPerCycle, teraCycles * tensorFlopsPerCycle};
}

} // namespace tilescope::runtime
