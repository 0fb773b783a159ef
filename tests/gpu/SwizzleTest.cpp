#include "compiler/gpu/layout/Swizzle.h"
#include "compiler/gpu/layout/MmaLayout.h"

#include <gtest/gtest.h>

#include <random>

namespace tilescope::gpu {
namespace {

/// What the bytes alone would take, at 128 to a pass.
int fewestWavefronts(const LinearLayout &layout, int elementBytes) {
  return layout.registerCount() * elementBytes * warpSize / 128;
}

LinearLayout randomLayout(std::mt19937 &random, int bits) {
  llvm::SmallVector<Index> order = bitsOf(lowBits(bits));
  std::shuffle(order.begin(), order.end(), random);
  return LinearLayout::spreading(bits, 4, order);
}

TEST(Swizzle, AnyTwoLayoutsMeetWithoutBankConflicts) {
  std::mt19937 random(1); // NOLINT(bugprone-random-generator-seed): a failure must repeat
  for (int trial = 0; trial < 300; ++trial) {
    int bits = 7 + trial % 6, bytes = trial % 5 ? 4 : 8;
    LinearLayout writer = randomLayout(random, bits), reader = randomLayout(random, bits);
    BitMap placement = choosePlacement(writer, reader, bytes, Side::Store);
    std::set<Index> offsets;
    for (Index index = 0; index <= lowBits(bits); ++index)
      offsets.insert(placement(index));
    ASSERT_EQ(offsets.size(), size_t(1) << bits);
    EXPECT_EQ(*offsets.rbegin(), lowBits(bits));
    EXPECT_EQ(countWavefronts(writer, placement, bytes, Side::Store),
              fewestWavefronts(writer, bytes));
    EXPECT_EQ(countWavefronts(reader, placement, bytes, Side::Load),
              fewestWavefronts(reader, bytes));
  }
}

TEST(Swizzle, TensorCoreOperandsComeByLdmatrix) {
  // A 64x64 tile of halves, loaded 16 bytes to a thread along its rows.
  LinearLayout loaded = LinearLayout::spreading(12, 4, bitsOf(lowBits(12) & ~7U));
  for (int operand : {0, 1}) {
    LinearLayout wanted = mmaOperandLayout({64, 64}, {{2, 2}}, operand, 2);
    BitMap placement = choosePlacement(loaded, wanted, 2, Side::Store);
    EXPECT_EQ(planSharedAccess(loaded, placement, 2, Side::Store).vector.size(), 3U);
    EXPECT_EQ(planSharedAccess(wanted, placement, 2, Side::Load).kind,
              operand == 0 ? SharedAccess::Kind::Matrix : SharedAccess::Kind::TransposedMatrix);
    EXPECT_EQ(countWavefronts(loaded, placement, 2, Side::Store), fewestWavefronts(loaded, 2));
    EXPECT_EQ(countWavefronts(wanted, placement, 2, Side::Load), fewestWavefronts(wanted, 2));
  }
}

} // namespace
} // namespace tilescope::gpu
