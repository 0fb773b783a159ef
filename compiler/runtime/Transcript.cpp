#include "compiler/runtime/Transcript.h"

namespace tilescope::runtime {

bool Transcript::hasRoomFor(uint64_t program) {
  std::scoped_lock lock(mutex);
  return size <= limit || program < pages.rbegin()->first;
}

void Transcript::add(uint64_t program, std::string text) {
  std::scoped_lock lock(mutex);
  size += text.size();
  pages[program] = std::move(text);
  while (size - pages.rbegin()->second.size() > limit) {
    size -= pages.rbegin()->second.size();
    pages.erase(std::prev(pages.end()));
  }
}

std::string Transcript::text(uint64_t last) {
  std::scoped_lock lock(mutex);
  std::string all;
  for (const auto &[program, page] : pages)
    if (program <= last)
      all += page;
  if (all.size() <= limit)
    return all;
  all.resize(all.rfind('\n', limit - 1) + 1);
  return all + "... and more, past the first megabyte\n";
}

} // namespace tilescope::runtime
