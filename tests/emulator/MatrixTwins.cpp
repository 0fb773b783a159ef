// mma.sync and ldmatrix, from the PTX ISA's tables of which lane holds what.

#include "tests/emulator/Twins.h"

namespace tilescope::emulator {
namespace {

using Lanes = std::array<Slots, 32>;

void loadMatrices(Program &program, const Lanes &lanes, int matrices, bool transposes) {
  std::array<std::array<uint16_t, 8>, 32> rows{};
  int firstThread = program.thread / 32 * 32;
  for (int row = 0; row < 8 * matrices; ++row) {
    program.thread = firstThread + row;
    std::memcpy(&rows[row], program.readShared(lanes[row][0], 16), 16);
  }
  for (int lane = 0; lane < 32; ++lane)
    for (int matrix = 0; matrix < matrices; ++matrix) {
      auto element = [&](int half) -> uint64_t {
        int row = lane / 4, column = lane % 4 * 2 + half;
        return transposes ? rows[8 * matrix + column][row] : rows[8 * matrix + row][column];
      };
      lanes[lane][matrix] = element(1) << 16 | element(0);
    }
}

/// The slots hold four words of A, two of B and four accumulators.
void multiply(const Lanes &lanes, DType aType, DType bType) {
  int bits = bitWidth(aType), perWord = 32 / bits, depth = 8 * perWord;
  auto element = [&](DType dtype, int group, int k, int slot) {
    uint64_t word = lanes[4 * group + k / perWord % 4][slot];
    // TF32 ignores the low 13 bits.
    return decode(dtype, dtype == DType::Fp32 ? word & ~0x1FFFU : word >> k % perWord * bits);
  };
  DType sumType = isFloat(aType) ? DType::Fp32 : DType::I32;
  std::array<std::array<double, 4>, 32> sums{};
  for (int lane = 0; lane < 32; ++lane)
    for (int i = 0; i < 4; ++i) {
      int row = lane / 4 + i / 2 * 8, column = lane % 4 * 2 + i % 2;
      sums[lane][i] = decode(sumType, lanes[lane][6 + i]);
      for (int k = 0; k < depth; ++k) {
        int upper = k >= depth / 2;
        sums[lane][i] +=
            element(aType, row % 8, k, row / 8 + 2 * upper) * element(bType, column, k, 4 + upper);
      }
    }
  for (int lane = 0; lane < 32; ++lane)
    for (int i = 0; i < 4; ++i)
      lanes[lane][i] =
          isFloat(sumType)
              ? encode(sumType, sums[lane][i])
              : static_cast<int64_t>(std::clamp<double>(sums[lane][i], INT32_MIN, INT32_MAX));
}

} // namespace

Twin matrixTwin(llvm::StringRef name) {
  if (name.consume_front("ldmatrix.sync.aligned.m8n8.x"))
    return {nullptr, [matrices = name.front() - '0',
                      transposes = name.contains(".trans")](Program &program, const Lanes &lanes) {
              loadMatrices(program, lanes, matrices, transposes);
            }};
  static const llvm::StringMap<std::pair<DType, DType>> operands{
      {"mma.m16n8k16.row.col.f32.f32", {DType::Fp16, DType::Fp16}},
      {"mma.m16n8k16.row.col.bf16", {DType::Bf16, DType::Bf16}},
      {"mma.m16n8k8.row.col.tf32", {DType::Fp32, DType::Fp32}},
      {"mma.m16n8k32.row.col.satfinite.s8", {DType::I8, DType::I8}},
      {"mma.m16n8k32.row.col.f32.e4m3.e4m3.f32", {DType::Fp8E4, DType::Fp8E4}},
      {"mma.m16n8k32.row.col.f32.e4m3.e5m2.f32", {DType::Fp8E4, DType::Fp8E5}},
      {"mma.m16n8k32.row.col.f32.e5m2.e4m3.f32", {DType::Fp8E5, DType::Fp8E4}},
      {"mma.m16n8k32.row.col.f32.e5m2.e5m2.f32", {DType::Fp8E5, DType::Fp8E5}}};
  if (!operands.contains(name))
    throw Fault("no twin for the intrinsic " + name.str());
  return {nullptr, [types = operands.at(name)](Program &, const Lanes &lanes) {
            multiply(lanes, types.first, types.second);
          }};
}

} // namespace tilescope::emulator
