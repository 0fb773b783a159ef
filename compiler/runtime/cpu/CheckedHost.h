#pragma once

#include "compiler/runtime/BoundsCheck.h"
#include "compiler/runtime/cpu/Machine.h"

namespace tilescope::runtime::cpu {

/// A launch's arrays as one worker sees them. Like a checked kernel on a GPU, it skips an access
/// that is out of bounds, and marks the bytes that are written.
class CheckedHost : public Host {
public:
  CheckedHost(const Program &program, const BoundsCheck &check);

  void load(const Access &access, void *lanes) override;
  void store(const Access &access, const void *lanes) override;
  void update(const Access &access, Update update, void *oldLanes) override;

protected:
  /// Called once for an access that leaves its arrays, with the lowest such address.
  virtual void outOfBounds(size_t site, uint64_t address) = 0;
  /// Called for an address inside an array that is not a multiple of the element's size.
  virtual void misaligned(size_t site) = 0;

private:
  struct Range {
    uint64_t address = 0;
    uint64_t bytes = 0;
    std::byte *data = nullptr;
    std::byte *written = nullptr;
  };

  template <typename Element, typename Visitor>
  void forEachElement(const Access &access, Visitor visit);

  /// For each site, the arrays that it may touch.
  std::vector<std::vector<Range>> ranges;
};

} // namespace tilescope::runtime::cpu
