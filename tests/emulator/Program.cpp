#include "tests/emulator/Program.h"

#include "compiler/support/Format.h"

namespace tilescope::emulator {
namespace {

/// makecontext cannot pass a pointer.
thread_local Program *starting = nullptr;

} // namespace

Program::Program(int numWarps, int sharedBytes)
    : fibers(numWarps * 32), shared(std::max(sharedBytes, 1)), histories(sharedBytes) {}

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
  std::ranges::fill(histories, History());
  for (Fiber &fiber : fibers) {
    getcontext(&fiber.context);
    fiber.context.uc_stack = {.ss_sp = fiber.stack.data(), .ss_size = fiber.stack.size()};
    fiber.context.uc_link = &scheduler;
    makecontext(&fiber.context, start, 0);
  }
  int numWarps = static_cast<int>(fibers.size()) / 32;
  for (const Twin *barrier = nullptr;; ++epoch) {
    for (int turn = 0; turn < numWarps; ++turn) {
      const Twin *reached = runWarp(order == WarpOrder::Rising ? turn : numWarps - 1 - turn);
      if (turn > 0 && reached != barrier)
        throw Fault("the warps of a program wait at different barriers");
      barrier = reached;
    }
    if (!barrier)
      return;
  }
}

std::byte *Program::global(uint64_t address, int bytes) const {
  if (address % bytes != 0)
    throw Fault(format("a misaligned access to {0} bytes of global memory", bytes));
  for (auto [start, size] : ranges)
    if (address - start < size && address - start + bytes <= size)
      return reinterpret_cast<std::byte *>(address);
  throw Fault("an access outside every array");
}

std::span<Program::History> Program::historyOf(uint64_t address, int bytes) {
  uint64_t offset = address - sharedAddress();
  if (offset % bytes != 0 || offset >= histories.size() || offset + bytes > histories.size())
    throw Fault(format("a bad access to {0} bytes of shared memory at {1}", bytes, offset));
  return std::span(histories).subspan(offset, bytes);
}

std::byte *Program::readShared(uint64_t address, int bytes) {
  for (History &byte : historyOf(address, bytes)) {
    if (byte.writeEpoch < 0)
      throw Fault("a race in shared memory: a read before any write");
    if (byte.writeEpoch == epoch && byte.writer != thread)
      throw Fault("a race in shared memory: a read after another thread's write");
    byte.reader = byte.readEpoch == epoch && byte.reader != thread ? -1 : thread;
    byte.readEpoch = epoch;
  }
  return reinterpret_cast<std::byte *>(address);
}

std::byte *Program::writeShared(uint64_t address, int bytes) {
  for (History &byte : historyOf(address, bytes)) {
    if ((byte.writeEpoch == epoch && byte.writer != thread) ||
        (byte.readEpoch == epoch && byte.reader != thread))
      throw Fault("a race in shared memory: a write after another thread's access");
    byte.writer = thread;
    byte.writeEpoch = epoch;
  }
  return reinterpret_cast<std::byte *>(address);
}

} // namespace tilescope::emulator
