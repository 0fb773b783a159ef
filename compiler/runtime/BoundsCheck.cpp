#include "compiler/runtime/BoundsCheck.h"

#include "compiler/runtime/Assertions.h"
#include "compiler/runtime/arrays/Elements.h"
#include "compiler/support/Format.h"

namespace tilescope::runtime {
namespace {

struct Coverage {
  int64_t unwritten = 0;
  int64_t firstUnwritten = -1;
};

Coverage coverageOf(const Array &array, const Storage *written) {
  int64_t count = array.size(), width = byteSize(array.dtype);
  if (!written)
    return {count, 0};
  const std::byte *marks = written->data() + array.offset * width;
  bool dense = array.isDense();
  if (dense && !std::memchr(marks, 0, count * width))
    return {};
  Coverage coverage;
  for (int64_t i = count - 1; i >= 0; --i) {
    const std::byte *element = marks + (dense ? i : array.positionOf(i)) * width;
    if (std::find(element, element + width, std::byte(0)) != element + width)
      coverage = {coverage.unwritten + 1, i};
  }
  return coverage;
}

Diagnostic diagnosticAt(const AccessSite *site, Severity severity, const char *rule,
                        std::string message) {
  Diagnostic diagnostic{severity, rule, {}, std::move(message)};
  if (site)
    placeAt(diagnostic, site->sources);
  return diagnostic;
}

const char *verbOf(AccessKind kind) {
  return kind == AccessKind::Load ? "loads" : kind == AccessKind::Store ? "stores to" : "updates";
}

const char *hintFor(int64_t index, int64_t reach) {
  if (index < -(int64_t(1) << 30))
    return "an offset may have overflowed int32";
  if (index < 0)
    return "an offset is negative, and no mask covers it";
  if (index < reach + std::max<int64_t>(reach / 2, 4096))
    return "a mask may be missing, or the grid or a size may be too large for the array";
  return "a stride, a size or a loaded index may not fit the array";
}

} // namespace

BoundsCheck::BoundsCheck(std::span<const AccessSite> sites, const BoundLaunch &launch)
    : sites(sites), launch(launch) {
  auto addressOf = [](const Storage &storage) { return std::bit_cast<uint64_t>(storage.data()); };
  for (auto [i, argument] : llvm::enumerate(launch.arguments)) {
    const auto *array = std::get_if<Array>(&argument.value);
    if (!array)
      continue;
    if (!bufferOf(i))
      buffers.push_back({.storage = array->storage.get(), .address = addressOf(*array->storage)});
    Buffer &buffer = buffers[bufferOf(i) - buffers.data()];
    if (!buffer.written && (findSite(i, AccessKind::Store) || findSite(i, AccessKind::Atomic))) {
      buffer.written = std::make_unique<Storage>(buffer.storage->size());
      buffer.writtenAddress = addressOf(*buffer.written);
    }
  }
}

const BoundsCheck::Buffer *BoundsCheck::bufferOf(size_t argument) const {
  if (const auto *array = std::get_if<Array>(&launch.arguments[argument].value))
    for (const Buffer &buffer : buffers)
      if (buffer.storage == array->storage.get())
        return &buffer;
  return nullptr;
}

uint64_t BoundsCheck::argumentBits(size_t argument, DType dtype) const {
  const auto &value = launch.arguments[argument].value;
  if (const auto *array = std::get_if<Array>(&value))
    return bufferOf(argument)->address + array->offset * byteSize(array->dtype);
  return elementBits(dtype, std::get<Number>(value));
}

std::vector<uint64_t> BoundsCheck::table() const {
  std::vector<uint64_t> words;
  auto append = [&](const auto &entry) {
    llvm::append_range(words, std::bit_cast<std::array<uint64_t, sizeof entry / 8>>(entry));
  };
  append(CheckState());
  for (size_t i = 0; i < launch.arguments.size(); ++i) {
    const Buffer *buffer = bufferOf(i);
    append(buffer ? CheckedRange{buffer->address, buffer->storage->size(), buffer->writtenAddress}
                  : CheckedRange());
  }
  return words;
}

const AccessSite *BoundsCheck::findSite(size_t argument, AccessKind kind) const {
  for (const AccessSite &site : sites)
    if (site.kind == kind && llvm::is_contained(site.parameters, int(argument)))
      return &site;
  return nullptr;
}

/// The kernel stores to it and never reads its storage, so a part left alone is of no use.
bool BoundsCheck::isPlainOutput(size_t argument) const {
  for (size_t other = 0; other < launch.arguments.size(); ++other)
    if (bufferOf(other) == bufferOf(argument) &&
        (findSite(other, AccessKind::Load) || findSite(other, AccessKind::Atomic)))
      return false;
  return findSite(argument, AccessKind::Store) != nullptr;
}

Diagnostic BoundsCheck::describeFault(const CheckState &state) const {
  if (state.site >= sites.size())
    return {
        Severity::Error, rules::internal, {}, "the kernel's bounds check left a damaged record"};
  const AccessSite &site = sites[state.site];
  auto [x, y, z] = launch.grid;
  std::string program = format("program ({0}, {1}, {2})", state.program % x, state.program / x % y,
                               state.program / x / y);

  // Of the arguments that the pointer may come from, it has most likely left the nearest.
  std::optional<size_t> nearest;
  uint64_t shortest = UINT64_MAX;
  for (int parameter : site.parameters)
    if (const Buffer *buffer = bufferOf(parameter)) {
      uint64_t distance =
          state.address < buffer->address
              ? buffer->address - state.address
              : llvm::AbsoluteDifference(state.address - buffer->address, buffer->storage->size());
      if (distance < shortest)
        std::tie(nearest, shortest) = std::pair(parameter, distance);
    }
  if (!nearest)
    return diagnosticAt(&site, Severity::Error, rules::outOfBounds,
                        format("{0} {1} the address {2:x}, which lies in no argument", program,
                               verbOf(site.kind), state.address));

  const BoundArgument &argument = launch.arguments[*nearest];
  const auto &array = std::get<Array>(argument.value);
  int64_t width = byteSize(array.dtype);
  int64_t index =
      llvm::divideFloorSigned(int64_t(state.address - argumentBits(*nearest, array.dtype)), width);
  int64_t reach = int64_t(array.storage->size()) / width - array.offset;
  std::string where = index < 0 ? "before the start of " + spell(array)
                                : format("past the end of {0} ({1} elements)", spell(array), reach);
  return diagnosticAt(&site, Severity::Error, rules::outOfBounds,
                      format("{0} {1} {2}[{3}], {4}; {5}", program, verbOf(site.kind),
                             argument.name, index, where, hintFor(index, reach)));
}

RunReport BoundsCheck::report(const CheckState &state) const {
  RunReport report;
  bool faulted = state.program != CheckState::noFault;
  if (faulted)
    report.diagnostics.push_back(describeFault(state));
  for (auto [i, argument] : llvm::enumerate(launch.arguments)) {
    const auto *array = std::get_if<Array>(&argument.value);
    if (!array)
      continue;
    auto [unwritten, first] = coverageOf(*array, bufferOf(i)->written.get());
    bool isWritten = unwritten < array->size();
    if (isWritten)
      report.written.push_back(argument.name);
    if (faulted || unwritten == 0 || !(argument.output || (isWritten && isPlainOutput(i))))
      continue;
    const AccessSite *site = findSite(i, AccessKind::Store);
    report.diagnostics.push_back(diagnosticAt(
        site ? site : findSite(i, AccessKind::Atomic), Severity::Warning, rules::unwrittenOutput,
        isWritten ? format("{0} of the {1} elements of {2} {3} never written, first {2}{4}; the "
                           "grid may be too small, or a mask too tight",
                           unwritten, array->size(), argument.name, unwritten == 1 ? "was" : "were",
                           spellIndices(array->coordinatesOf(first)))
                  : format("none of the {0} elements of the output {1} was written", unwritten,
                           argument.name)));
  }
  return report;
}

} // namespace tilescope::runtime
