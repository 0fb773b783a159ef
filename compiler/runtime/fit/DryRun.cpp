#include "compiler/runtime/fit/DryRun.h"

#include "compiler/runtime/arrays/ArrayFile.h"
#include "compiler/runtime/arrays/Elements.h"
#include "compiler/runtime/arrays/Fill.h"
#include "compiler/runtime/cpu/Translator.h"

namespace tilescope::runtime::fit {
namespace {

cpu::Program translateAddresses(mlir::Operation *kernel) {
  cpu::Slice slice;
  kernel->walk([&](mlir::Operation *op) {
    if (cpu::isAccess(op)) {
      slice.reach(op);
      slice.compute(op->getOperand(0));
      slice.compute(cpu::maskOf(op));
    }
  });
  return cpu::translate(kernel, &slice);
}

} // namespace

void Footprint::add(const Footprint &other) {
  parts.resize(other.parts.size());
  for (auto [part, more] : llvm::zip(parts, other.parts)) {
    part.touched.insert(more.touched);
    part.stored.insert(more.stored);
    part.updated.insert(more.updated);
    part.lowest = std::min(part.lowest, more.lowest);
  }
  loads |= other.loads;
  writes |= other.writes;
  cost += other.cost;
}

DryRun::DryRun(mlir::Operation *kernel, std::vector<const Argument *> arguments,
               const std::vector<uint64_t> &bits, int64_t maxProgramCost)
    : arguments(std::move(arguments)), maxProgramCost(maxProgramCost),
      program(translateAddresses(kernel)), frame(program, *this, bits, {}) {}

std::optional<Footprint> DryRun::trace(Grid id, Grid grid) {
  current = {};
  current.parts.resize(arguments.size());
  frame.grid = grid;
  try {
    spend(64);
    frame.runProgram(id);
  } catch (const cpu::Abandoned &) {
    return std::nullopt;
  }
  return std::move(current);
}

void DryRun::spend(int64_t cost) {
  current.cost += cost;
  if (current.cost > maxProgramCost)
    throw cpu::Abandoned();
}

void DryRun::stillLooping() { spend(32 * cpu::Frame::patience); }

void DryRun::load(const cpu::Access &access, void *lanes) { record(access, nullptr, lanes); }

void DryRun::store(const cpu::Access &access, const void *) {
  record(access, &Footprint::Part::stored, nullptr);
}

void DryRun::update(const cpu::Access &access, cpu::Update, void *oldLanes) {
  record(access, &Footprint::Part::updated, oldLanes);
}

uint64_t DryRun::contentsOf(size_t parameter, int64_t index) {
  const auto *array = std::get_if<ArrayArgument>(&arguments[parameter]->value);
  if (!array || index < 0)
    return 0;
  if (array->fill.kind != Fill::Kind::File)
    return filledBits(array->dtype, array->fill, arguments[parameter]->name, index);
  Array &file = files[parameter];
  if (!file.storage)
    file = readArray(array->fill.path, array->fill.key);
  return index < file.size() ? elementBits(file.dtype, file.at(index)) : 0;
}

void DryRun::record(const cpu::Access &access, IndexSet Footprint::Part::*written, void *lanes) {
  spend(int64_t(access.count));
  uint64_t width = byteSize(access.dtype);
  int laneBytes = cpu::laneBytes(access.dtype);
  if (lanes)
    std::memset(lanes, 0, access.count * laneBytes);
  auto isOn = [&](size_t i) { return !access.mask || access.mask[i]; };

  // One run of consecutive elements at a time.
  for (size_t first = 0, stop = 0; first < access.count; first = stop) {
    stop = first + 1;
    if (!isOn(first))
      continue;
    while (stop < access.count && isOn(stop) &&
           access.addresses[stop] == access.addresses[stop - 1] + width)
      ++stop;
    uint64_t address = access.addresses[first];
    size_t parameter = ((address + cpu::virtualAddress(0) / 2) >> cpu::virtualAddressBits) - 1;
    const auto *array = parameter < arguments.size()
                            ? std::get_if<ArrayArgument>(&arguments[parameter]->value)
                            : nullptr;
    (written ? current.writes : current.loads) = true;
    if (!array)
      continue;

    // In the array's own elements, which a cast pointer's need not be.
    int shift = std::countr_zero(unsigned(byteSize(array->dtype)));
    auto offset = int64_t(address - cpu::virtualAddress(parameter));
    int64_t begin = offset >> shift,
            end = ((offset + int64_t((stop - first) * width) - 1) >> shift) + 1;
    Footprint::Part &part = current.parts[parameter];
    part.lowest = std::min(part.lowest, begin);
    part.touched.insert(std::max<int64_t>(begin, 0), end);
    if (written)
      (part.*written).insert(std::max<int64_t>(begin, 0), end);
    for (size_t i = first; lanes && i < stop; ++i)
      cpu::writeLane(lanes, laneBytes, i, contentsOf(parameter, begin + int64_t(i - first)));
  }
}

} // namespace tilescope::runtime::fit
