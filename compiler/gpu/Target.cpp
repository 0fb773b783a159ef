#include "compiler/gpu/Target.h"

#include "compiler/support/Diagnostic.h"
#include "compiler/support/Format.h"

#include <bit>
#include <map>

namespace tilescope::gpu {
namespace {

/// Shared memory for one block in KiB, by compute capability.
const std::map<int, int> sharedKiB{{80, 163},  {86, 99},   {87, 163}, {89, 99}, {90, 227},
                                   {100, 227}, {103, 227}, {120, 99}, {121, 99}};

} // namespace

Target Target::parse(const std::string &arch, int numWarps) {
  if (numWarps < 1 || numWarps > 32 || !std::has_single_bit(static_cast<unsigned>(numWarps)))
    throw Error(rules::badInput, {},
                format("num_warps must be 1, 2, 4, 8, 16 or 32, and is {0}", numWarps));
  std::string known;
  for (auto [capability, size] : sharedKiB) {
    Target target{capability, numWarps};
    if (arch == target.arch() || arch == target.arch() + "a")
      return target;
    known += (known.empty() ? "" : ", ") + target.arch();
  }
  throw Error(rules::badInput, {},
              format("cannot compile for `{0}`; the architectures are {1}", arch, known));
}

int Target::maxSharedBytes() const { return sharedKiB.at(capability) * 1024; }

} // namespace tilescope::gpu
