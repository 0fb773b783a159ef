#pragma once

#include "llvm/ADT/DenseMap.h"

#include <optional>
#include <vector>

namespace tilescope::runtime::fit {

struct Lattice {
  std::vector<int64_t> shape;
  std::vector<int64_t> strides;
};

/// A sparse set of element indices, none of them negative.
class IndexSet {
public:
  /// Adds [begin, stop).
  void insert(int64_t begin, int64_t stop);
  void insert(const IndexSet &other);

  int64_t size() const { return countOutside({}); }
  int64_t countOutside(const IndexSet &other) const;
  /// One past the highest index.
  int64_t extent() const { return end; }
  /// The strided array that has exactly these elements, if there is one.
  std::optional<Lattice> lattice() const;

private:
  /// Bit i of the word at key k stands for the index 64 k + i.
  llvm::DenseMap<int64_t, uint64_t> words;
  int64_t end = 0;
};

} // namespace tilescope::runtime::fit
