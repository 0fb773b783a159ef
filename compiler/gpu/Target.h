#pragma once

#include <string>

namespace tilescope::gpu {

struct Target {
  /// The compute capability: 80 for sm_80.
  int capability = 90;
  int numWarps = 4;

  /// Throws an `Error` for an architecture or a number of warps that we cannot compile for.
  static Target parse(const std::string &arch, int numWarps);

  std::string arch() const { return "sm_" + std::to_string(capability); }
  bool hasFp8() const { return capability >= 89; }
  /// The most shared memory that one program may ask for.
  int maxSharedBytes() const;
};

} // namespace tilescope::gpu
