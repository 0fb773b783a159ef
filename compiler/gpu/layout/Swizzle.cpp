#include "compiler/gpu/layout/Swizzle.h"

#include "llvm/ADT/STLExtras.h"

#include <set>

namespace tilescope::gpu {
namespace {

using Bits = llvm::SmallVector<Index>;

constexpr int wordBytes = 4;
constexpr int vectorBytes = 16;
constexpr int bankRowBytes = 128;

int bitsFor(int bytes, int elementBytes) { return log2Of(std::max(bytes / elementBytes, 1)); }

/// `count` of the bits of `mask`: those that are `preferred`, in order, and then the lowest.
Bits pick(Index mask, Bits preferred, int count) {
  llvm::erase_if(preferred, [&](Index bit) { return !(bit & mask); });
  preferred.append(bitsOf(mask & ~unionOf(preferred)));
  preferred.truncate(std::min<size_t>(preferred.size(), count));
  return preferred;
}

/// The register bits that a tensor core operand packs into a word lie just below its first lane
/// bit.
Bits packedBits(const LinearLayout &layout, Index registers, int elementBytes) {
  int count = bitsFor(wordBytes, elementBytes);
  Index first = layout.lanes().front();
  return pick(registers, bitsOf(first - (first >> count)), count);
}

/// The index bits that form the low end of the offset on their own, within 16 bytes.
Bits contiguousBits(const BitMap &placement, int elementBytes) {
  Bits bits;
  for (Index offset : bitsOf(lowBits(bitsFor(vectorBytes, elementBytes)))) {
    auto touches = [&](Index image) { return image & offset; };
    const Index *found = llvm::find(placement.images, offset);
    if (found == placement.images.end() || llvm::count_if(placement.images, touches) != 1)
      break;
    bits.push_back(Index(1) << (found - placement.images.begin()));
  }
  return bits;
}

Index placedRegisters(const LinearLayout &layout, const BitMap &placement) {
  Index mask = 0;
  for (Index bit : bitsOf(layout.registerMask()))
    if (placement(bit))
      mask |= bit;
  return mask;
}

/// ldmatrix reads 8 rows of 16 bytes, and gives each lane 4 bytes: lanes 0 to 3 share a row. With
/// `.trans`, each lane gets two 16-bit elements of a column instead. Up to four matrices are read
/// at once, and each lane gives the address of one row. stmatrix does the reverse.
std::optional<SharedAccess> planMatrices(const LinearLayout &layout, Index registers,
                                         llvm::ArrayRef<Index> row, int elementBytes) {
  if (elementBytes > wordBytes || int(row.size()) != bitsFor(vectorBytes, elementBytes))
    return std::nullopt;
  llvm::ArrayRef<Index> lanes = layout.lanes();
  llvm::ArrayRef<Index> word = row.drop_back(2);
  SharedAccess access;
  Bits rows;
  if (row.take_back(2) == lanes.take_front(2) && !(unionOf(word) & ~registers)) {
    access = {SharedAccess::Kind::Matrix, Bits(word)};
    rows.assign(lanes.begin() + 2, lanes.end());
  } else if (elementBytes == 2 && row == lanes.drop_front(2) && registers) {
    access = {SharedAccess::Kind::TransposedMatrix, packedBits(layout, registers, elementBytes)};
    rows = {access.vector.front(), lanes[0], lanes[1]};
  } else {
    return std::nullopt;
  }
  // This order delivers the registers of an mma.sync operand side by side, as it wants them.
  auto [low, high] = std::minmax(lanes[1], lanes[4]);
  Bits matrices = pick(registers & ~unionOf(access.vector), {high << 1, low << 1}, 2);
  access.vector.append(matrices);
  rows.append(matrices);
  rows.resize(laneBits, 0);
  access.addresses = layout;
  llvm::copy(rows, access.addresses.threads.begin());
  return access;
}

SharedAccess planAccess(const LinearLayout &layout, Index registers,
                        llvm::ArrayRef<Index> contiguous, int elementBytes, Side side) {
  if (side == Side::Load || (side == Side::MatrixStore && !layout.copyMask()))
    if (auto matrix = planMatrices(layout, registers, contiguous, elementBytes))
      return *matrix;
  auto isRegister = [&](Index bit) { return bit & registers; };
  return {SharedAccess::Kind::Plain, Bits(contiguous.take_while(isRegister)), layout};
}

/// The lanes that are served together: all for a word each, and fewer for wider accesses.
llvm::ArrayRef<Index> phaseLanes(const SharedAccess &access, int elementBytes) {
  int bytes =
      access.kind == SharedAccess::Kind::Plain ? elementBytes << access.vector.size() : vectorBytes;
  return access.addresses.lanes().drop_back(bitsFor(bytes, wordBytes));
}

BitMap place(const LinearLayout &writer, const LinearLayout &reader, Bits order, Index placed,
             int elementBytes, Side writing) {
  Index vector = unionOf(order);
  auto phaseBits = [&](const LinearLayout &layout, Side side) {
    SharedAccess access =
        planAccess(layout, layout.registerMask() & placed, order, elementBytes, side);
    return unionOf(phaseLanes(access, elementBytes)) & ~vector;
  };
  Index writes = phaseBits(writer, writing);
  Index reads = phaseBits(reader, Side::Load);
  Bits writeOnly = bitsOf(writes & ~reads);
  Bits readOnly = bitsOf(reads & ~writes);
  size_t bankEnd = bitsFor(bankRowBytes, elementBytes);

  // A bank bit serves one lane bit of each side.
  order.append(bitsOf(writes & reads));
  size_t firstPair = order.size();
  size_t pairs = std::min(writeOnly.size(), readOnly.size());
  order.append(writeOnly);
  order.append(readOnly.begin() + pairs, readOnly.end());
  order.append(bitsOf(placed & ~unionOf(order) & ~reads));
  order.append(bitsOf(placed & ~unionOf(order)));

  BitMap placement{Bits(writer.bits, 0), static_cast<int>(order.size())};
  for (auto [position, bit] : llvm::enumerate(order))
    placement.images[log2Of(bit)] = Index(1) << position;
  for (size_t pair = 0; pair < pairs && firstPair + pair < bankEnd; ++pair) {
    Index &image = placement.images[log2Of(readOnly[pair])];
    if (image >> bankEnd)
      image |= Index(1) << (firstPair + pair);
  }
  return placement;
}

int countInstructions(const LinearLayout &layout, const SharedAccess &access) {
  return layout.registerCount() >> access.vector.size();
}

} // namespace

SharedAccess planSharedAccess(const LinearLayout &layout, const BitMap &placement, int elementBytes,
                              Side side) {
  return planAccess(layout, placedRegisters(layout, placement),
                    contiguousBits(placement, elementBytes), elementBytes, side);
}

int countWavefronts(const LinearLayout &layout, const BitMap &placement, int elementBytes,
                    Side side) {
  SharedAccess access = planSharedAccess(layout, placement, elementBytes, side);
  llvm::ArrayRef<Index> lanes = phaseLanes(access, elementBytes);
  // By linearity every bank that is used has as many words to serve as the first has.
  BitMap laneToIndex{Bits(lanes)};
  std::set<Index> wordsInFirstBank;
  for (Index lane = 0; lane < Index(1) << lanes.size(); ++lane) {
    Index word = placement(laneToIndex(lane)) * elementBytes / wordBytes;
    if (word % (bankRowBytes / wordBytes) == 0)
      wordsInFirstBank.insert(word);
  }
  int phases = std::max((elementBytes << access.vector.size()) / wordBytes, 1);
  return countInstructions(layout, access) * phases * static_cast<int>(wordsInFirstBank.size());
}

int sharedAccessCost(const LinearLayout &layout, const BitMap &placement, int elementBytes,
                     Side side) {
  return countWavefronts(layout, placement, elementBytes, side) +
         countInstructions(layout, planSharedAccess(layout, placement, elementBytes, side));
}

BitMap choosePlacement(const LinearLayout &writer, const LinearLayout &reader, int elementBytes,
                       Side writes, Index rounds) {
  Index placed = lowBits(writer.bits) & ~rounds;
  Index writerRegisters = writer.registerMask() & placed;
  Index readerRegisters = reader.registerMask() & placed;
  int vectorBits = bitsFor(vectorBytes, elementBytes);
  int wordBits = bitsFor(wordBytes, elementBytes);
  auto extended = [](Bits bits, Index with, int size) {
    bits.append(pick(with & ~unionOf(bits), {}, std::max<int>(size - bits.size(), 0)));
    return bits;
  };

  // ldmatrix comes first and so wins a tie, since it leaves the elements of a vector in order.
  llvm::SmallVector<Bits> vectors;
  auto addMatrixRows = [&](const LinearLayout &layout, Index registers) {
    Bits matrixRow = packedBits(layout, registers, elementBytes);
    matrixRow.append(layout.threads.begin(), layout.threads.begin() + 2);
    for (const Bits &row : {matrixRow, Bits(layout.lanes().drop_front(2))})
      if (!llvm::is_contained(row, 0) && planMatrices(layout, registers, row, elementBytes))
        vectors.push_back(row);
  };
  addMatrixRows(reader, readerRegisters);
  Bits common = pick(writerRegisters & readerRegisters, {}, vectorBits);
  vectors.append({common, extended(common, writerRegisters, vectorBits),
                  extended(common, readerRegisters, vectorBits)});

  if (writes == Side::MatrixStore)
    addMatrixRows(writer, writerRegisters);

  BitMap best;
  int bestCost = std::numeric_limits<int>::max();
  for (const Bits &vector : vectors) {
    BitMap placement =
        place(writer, reader, extended(vector, placed, wordBits), placed, elementBytes, writes);
    int cost = sharedAccessCost(writer, placement, elementBytes, writes) +
               sharedAccessCost(reader, placement, elementBytes, Side::Load);
    if (cost < bestCost) {
      best = placement;
      bestCost = cost;
    }
  }
  return best;
}

} // namespace tilescope::gpu
