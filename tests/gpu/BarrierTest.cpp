// The emulator must notice a missing barrier, and the compiler must emit none that it can miss.

#include "tests/gpu/Case.h"

#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Instructions.h"

#include <gtest/gtest.h>

namespace tilescope::test {
namespace {

std::vector<llvm::Instruction *> barriersOf(emulator::Kernel &kernel) {
  std::vector<llvm::Instruction *> barriers;
  for (llvm::Instruction &instruction :
       instructions(kernel.code.module->getFunction(kernel.code.entry)))
    if (auto *call = llvm::dyn_cast<llvm::CallInst>(&instruction))
      if (call->getCalledOperand()->getName().starts_with("llvm.nvvm.barrier"))
        barriers.push_back(call);
  return barriers;
}

bool failsWithout(const CompiledCase &compiled, std::optional<size_t> barrier) {
  for (emulator::WarpOrder order : {emulator::WarpOrder::Rising, emulator::WarpOrder::Falling}) {
    emulator::Kernel kernel = compiled.forEmulator();
    if (barrier)
      barriersOf(kernel)[*barrier]->eraseFromParent();
    runtime::BoundLaunch arrays = compiled.bind();
    try {
      run(std::move(kernel), arrays, order);
    } catch (const emulator::Fault &) {
      return true;
    }
    if (!compiled.differences(arrays).empty())
      return true;
  }
  return false;
}

TEST(Barriers, RemovingAnyOneFailsOnTheEmulator) {
  for (const Case &testCase : casesIn("tests/gpu/inputs/barriers.py")) {
    SCOPED_TRACE(testCase);
    CompiledCase compiled(testCase);
    emulator::Kernel kernel = compiled.forEmulator();
    size_t count = barriersOf(kernel).size();
    EXPECT_GT(count, 0U);
    EXPECT_FALSE(failsWithout(compiled, std::nullopt));
    for (size_t barrier = 0; barrier < count; ++barrier)
      EXPECT_TRUE(failsWithout(compiled, barrier)) << "barrier " << barrier << " of " << count;
  }
}

} // namespace
} // namespace tilescope::test
