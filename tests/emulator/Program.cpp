#include "tests/emulator/Program.h"

#include "compiler/support/Format.h"

namespace tilescope::emulator {
namespace {

/// makecontext cannot pass a pointer.
thread_local Program *starting = nullptr;

} // namespace

void AsyncGroups::wait(size_t pendings) {
  for (; groups.size() > pendings + 1; groups.pop_front())
    for (const std::function<void()> &finish : groups.front())
      finish();
}

Program::Program(int numWarps, int sharedBytes)
    : shared(sharedBytes, numWarps * 32), fibers(numWarps * 32) {}

void Program::start() {
  Program &program = *starting;
  program.entry(program.arguments);
  program.fibers[program.thread].waiting = nullptr;
}

void Program::step(Program *program, const Twin *twin, Slots slots) {
  // An exception cannot pass through generated code, so a thread that fails just stops.
  try {
    if (twin->inThread)
      return twin->inThread(*program, slots);
  } catch (const Fault &) {
    program->failure = std::current_exception();
  }
  Fiber &fiber = program->fibers[program->thread];
  fiber.waiting = twin;
  fiber.slots = slots;
  swapcontext(&fiber.context, &program->scheduler);
}

const Twin *Program::runWarp(int warp) {
  while (true) {
    std::array<Slots, 32> slots{};
    for (int lane = 0; lane < 32; ++lane) {
      thread = 32 * warp + lane;
      swapcontext(&scheduler, &fibers[thread].context);
      if (failure)
        std::rethrow_exception(failure);
      if (fibers[thread].waiting != fibers[thread - lane].waiting)
        throw Fault("the lanes of a warp wait at different instructions");
      slots[lane] = fibers[thread].slots;
    }
    const Twin *twin = fibers[thread].waiting;
    if (!twin || !twin->inWarp)
      return twin;
    twin->inWarp(*this, slots);
  }
}

void Program::run(Entry kernel, const uint64_t *kernelArguments, WarpOrder order) {
  entry = kernel;
  arguments = kernelArguments;
  starting = this;
  shared.reset();
  for (Fiber &fiber : fibers) {
    fiber.state = {};
    getcontext(&fiber.context);
    fiber.context.uc_stack = {.ss_sp = fiber.stack.data(), .ss_size = fiber.stack.size()};
    fiber.context.uc_link = &scheduler;
    makecontext(&fiber.context, start, 0);
  }
  int numWarps = static_cast<int>(fibers.size()) / 32;
  for (const Twin *barrier = nullptr;; shared.passBarrier()) {
    for (int turn = 0; turn < numWarps; ++turn) {
      const Twin *reached = runWarp(order == WarpOrder::Rising ? turn : numWarps - 1 - turn);
      if (turn > 0 && reached != barrier)
        throw Fault("the warps of a program wait at different barriers");
      barrier = reached;
    }
    if (!barrier)
      break;
  }
  for (Fiber &fiber : fibers)
    if (!fiber.state.copies.isIdle() || !fiber.state.products.isIdle())
      throw Fault("a thread ends with asynchronous work that it has not waited for");
}

std::byte *Program::global(uint64_t address, int bytes) const {
  if (address % bytes != 0)
    throw Fault(format("a misaligned access to {0} bytes of global memory", bytes));
  for (auto [start, size] : ranges)
    if (address - start < size && address - start + bytes <= size)
      return reinterpret_cast<std::byte *>(address);
  throw Fault("an access outside every array");
}

} // namespace tilescope::emulator
