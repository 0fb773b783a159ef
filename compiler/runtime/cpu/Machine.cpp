#include "compiler/runtime/cpu/Machine.h"

#include "compiler/runtime/arrays/SmallFloats.h"

namespace tilescope::runtime::cpu {

Frame::Frame(const Program &program, Host &host, const std::vector<uint64_t> &arguments, Grid grid)
    : program(program), host(host), grid(grid), registers(program.registerBytes) {
  for (auto [parameter, bits] : llvm::zip_equal(program.parameters, arguments)) {
    auto [offset, dtype] = parameter;
    writeLane(at(offset), laneBytes(dtype), 0, laneOf(dtype, bits));
  }
}

void Frame::runProgram(Grid programId) {
  id = programId;
  iterations = 0;
  run(program.steps);
}

uint64_t laneOf(DType dtype, uint64_t bits) {
  if (isSmallFloat(dtype))
    return visitSmallFloat(dtype,
                           [&](auto small) { return std::bit_cast<uint32_t>(small.decode(bits)); });
  if (isSignedInteger(dtype))
    return llvm::SignExtend64(bits, bitWidth(dtype));
  return bits & llvm::maxUIntN(bitWidth(dtype));
}

} // namespace tilescope::runtime::cpu
