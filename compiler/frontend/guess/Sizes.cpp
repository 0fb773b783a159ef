// Guesses for block sizes, sizes and strides, which have to agree with each other.

#include "compiler/frontend/guess/Guesser.h"

namespace tilescope::frontend::guess {
namespace {

bool contains(const ParameterSet &set, size_t i) { return i < set.size() && set[i]; }

/// Far past any real size, and low enough that products of a few do not overflow.
constexpr int64_t sizeLimit = int64_t(1) << 31;

int64_t product(int64_t a, int64_t b) {
  return std::min(std::clamp<int64_t>(a, 0, sizeLimit) * std::clamp<int64_t>(b, 0, sizeLimit),
                  sizeLimit);
}

} // namespace

std::vector<size_t> Guesser::all(Role role, const ParameterSet *among) const {
  std::vector<size_t> found;
  for (size_t i = 0; i < roles.size(); ++i)
    if (roles[i] == role && (!among || contains(*among, i)))
      found.push_back(i);
  return found;
}

std::optional<int64_t> Guesser::integerAt(size_t i) const {
  const auto *scalar = values[i] ? std::get_if<ScalarArgument>(&*values[i]) : nullptr;
  const auto *whole = scalar && scalar->value ? std::get_if<int64_t>(&*scalar->value) : nullptr;
  return whole && *whole > 0 && *whole <= sizeLimit ? std::optional(*whole) : std::nullopt;
}

const ArrayArgument *Guesser::arrayAt(size_t i) const {
  return values[i] ? std::get_if<ArrayArgument>(&*values[i]) : nullptr;
}

/// Outermost first, as people list them.
std::vector<size_t> Guesser::stridesOf(size_t pointer) const {
  return all(Role::Stride, &usage.parameters[pointer].offsetParts);
}

/// An array that is given tells the sizes that bound its indices, and its strides.
void Guesser::sizesFromArrays() {
  for (size_t pointer : all(Role::Pointer)) {
    const ArrayArgument *array = arrayAt(pointer);
    if (!array || array->shape.empty())
      continue;
    const ParameterUsage &used = usage.parameters[pointer];
    auto bound = [&](const ParameterSet &tiles, int64_t length) {
      for (unsigned tile : tiles.set_bits())
        if (auto sizes = all(Role::Size, &usage.parameters[tile].bounds); sizes.size() == 1)
          set(sizes[0], length);
    };
    std::vector<size_t> strides = stridesOf(pointer), factors = all(Role::Size, &used.offsetParts);
    size_t axis = array->shape.size();
    int64_t dense = 1;
    if (used.hasUnitStride) {
      bool isFlat = strides.empty() && factors.empty();
      do
        dense = product(dense, array->shape[--axis]);
      while (isFlat && axis > 0);
      bound(used.unitTiles, dense);
    }
    if (strides.empty() && factors.size() == 1 && used.hasUnitStride && axis > 0) {
      set(factors[0], dense);
      bound(usage.parameters[factors[0]].scaledTiles, array->shape[axis - 1]);
    }
    for (; !strides.empty() && axis-- > 0; strides.pop_back()) {
      set(strides.back(), axis < array->strides.size() ? array->strides[axis] : dense);
      bound(usage.parameters[strides.back()].scaledTiles, array->shape[axis]);
      dense = product(dense, array->shape[axis]);
    }
  }
}

/// The more sizes and tile axes a kernel has, the smaller each must be.
void Guesser::chooseScale() {
  size_t sizes = all(Role::Size).size();
  bool isFlat = usage.tileRank == 1 && sizes <= 1 && all(Role::Stride).empty();
  if (isFlat)
    std::tie(commonSize, commonBlock) = std::pair(1024, 256);
  else if (sizes > 5 || usage.tileRank > 2)
    std::tie(commonSize, commonBlock) = std::pair(32, 16);
  else if (usage.tileRank == 1 && sizes <= 2)
    std::tie(commonSize, commonBlock) = std::pair(256, 128);
  else
    std::tie(commonSize, commonBlock) = std::pair(128, usage.hasDot ? 64 : 32);

  commonSize = std::max(commonSize, std::min(usage.literalExtent, sizeLimit));
  for (size_t tile : all(Role::Tile))
    commonSize = std::max(commonSize, integerAt(tile).value_or(0) * (isFlat ? 4 : 1));
}

void Guesser::guessTilesAndSizes() {
  std::vector<size_t> tiles = all(Role::Tile);
  // A tile that has to cover a size is the power of two that does.
  for (size_t tile : tiles) {
    std::vector<size_t> covered = all(Role::Size, &usage.parameters[tile].covered);
    int64_t longest = 0;
    for (size_t size : covered) {
      set(size, integerAt(tile).value_or(commonSize));
      longest = std::max(longest, integerAt(size).value_or(commonSize));
    }
    for (size_t other : all(Role::Tile, &usage.parameters[tile].covered))
      longest = std::max(longest, integerAt(other).value_or(commonSize));
    if (longest > 0)
      set(tile, int64_t(llvm::PowerOf2Ceil(longest)));
  }
  for (size_t tile : tiles) {
    bool isStep =
        names[tile].suggestsBlock() || !all(Role::Size, &usage.parameters[tile].bounds).empty();
    bool isWholeAxis = !isStep || names[tile].has("dmodel dim headdim");
    set(tile, names[tile].suggestsFew() && !usage.hasDot ? 2
              : isWholeAxis                              ? commonSize
                                                         : commonBlock);
  }
  std::vector<size_t> sizes = all(Role::Size);
  for (size_t size : sizes) {
    const Name &name = names[size];
    if (name.has("blocks tiles chunks"))
      set(size, commonSize / commonBlock);
    else if (name.has("numel elements total") && sizes.size() == 2 && usage.tileRank == 1)
      set(size, product(commonSize, 16));
    else
      set(size, commonSize);
  }
}

/// A bound for loaded indices that suits whichever axis they index.
int64_t Guesser::smallestSize() const {
  int64_t smallest = commonSize;
  for (size_t size : all(Role::Size))
    smallest = std::min(smallest, integerAt(size).value_or(smallest));
  return smallest;
}

/// How far the indices of these tiles run.
int64_t Guesser::axisLength(const ParameterSet &tiles) const {
  int64_t length = 0;
  for (unsigned tile : tiles.set_bits()) {
    std::vector<size_t> sizes = all(Role::Size, &usage.parameters[tile].bounds);
    for (size_t size : sizes)
      length = std::max(length, integerAt(size).value_or(0));
    if (sizes.empty())
      length = std::max({length, commonSize, integerAt(tile).value_or(0)});
  }
  return length > 0 ? length : commonSize;
}

/// Those of a dense array.
void Guesser::guessStrides(size_t pointer) {
  const ParameterUsage &used = usage.parameters[pointer];
  std::vector<size_t> strides = stridesOf(pointer);
  int64_t dense = used.hasUnitStride ? axisLength(used.unitTiles) : 1;
  for (size_t stride : llvm::reverse(strides)) {
    set(stride, dense);
    const ParameterSet &tiles = usage.parameters[stride].scaledTiles;
    bool isShort = tiles.none() && names[stride].suggestsShortAxis();
    dense = product(integerAt(stride).value_or(dense), isShort ? 2 : axisLength(tiles));
  }
}

} // namespace tilescope::frontend::guess
