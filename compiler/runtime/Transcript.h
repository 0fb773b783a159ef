#pragma once

#include <cstdint>
#include <map>
#include <mutex>
#include <string>

namespace tilescope::runtime {

/// What a run's programs print, in launch order and up to a limit. Safe on any thread.
class Transcript {
public:
  static constexpr size_t limit = 1 << 20;

  /// False once earlier programs have filled it.
  bool hasRoomFor(uint64_t program);
  void add(uint64_t program, std::string text);
  /// Of the programs up to `last`. It says so at the end if it is cut.
  std::string text(uint64_t last = UINT64_MAX);

private:
  std::mutex mutex;
  std::map<uint64_t, std::string> pages;
  size_t size = 0;
};

} // namespace tilescope::runtime
