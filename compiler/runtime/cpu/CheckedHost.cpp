#include "compiler/runtime/cpu/CheckedHost.h"

namespace tilescope::runtime::cpu {
namespace {

template <typename Element>
using LaneOf = std::conditional_t<sizeof(Element) == 8, uint64_t, uint32_t>;

template <typename Visitor>
void visitElement(DType dtype, Visitor visitor) {
  switch (byteSize(dtype)) {
  case 1: return visitor(uint8_t());
  case 2: return visitor(uint16_t());
  case 4: return visitor(uint32_t());
  default: return visitor(uint64_t());
  }
}

template <typename Element>
constexpr auto writtenMark = Element(0x0101010101010101);

/// Programs of a kernel may race, which must not be undefined behaviour for the interpreter.
template <typename Element>
void storeRelaxed(Element *place, Element bits) {
  __atomic_store_n(place, bits, __ATOMIC_RELAXED);
}

} // namespace

CheckedHost::CheckedHost(const Program &program, const BoundsCheck &check) {
  for (const AccessSite &site : program.sites) {
    std::vector<Range> &allowed = ranges.emplace_back();
    for (int parameter : site.parameters)
      if (const BoundsCheck::Buffer *buffer = check.bufferOf(parameter))
        allowed.push_back({buffer->address, buffer->storage->size(), buffer->storage->data(),
                           buffer->written ? buffer->written->data() : nullptr});
    if (allowed.empty())
      allowed.emplace_back();
  }
}

/// Calls `visit(i, data, marks, index)` for each element that is switched on and in bounds.
template <typename Element, typename Visitor>
void CheckedHost::forEachElement(const Access &access, Visitor visit) {
  constexpr int shift = std::countr_zero(sizeof(Element));
  const std::vector<Range> &allowed = ranges[access.site];
  auto [site, dtype, count, addresses, mask] = access;
  Range range = allowed.front();
  std::optional<uint64_t> lowestFault;
  for (size_t i = 0; i < count; ++i) {
    if (mask && !mask[i])
      continue;
    uint64_t address = addresses[i];
    // The rotation makes a misaligned offset a huge index, so one comparison checks both.
    auto indexIn = [=](const Range &array) { return std::rotr(address - array.address, shift); };
    auto holds = [=](const Range &array) { return indexIn(array) < array.bytes >> shift; };
    if (!holds(range)) [[unlikely]] {
      auto other = llvm::find_if(allowed, holds);
      if (other == allowed.end()) {
        auto covers = [=](const Range &array) {
          return address - array.address < array.bytes &&
                 address - array.address + sizeof(Element) <= array.bytes;
        };
        if (llvm::any_of(allowed, covers))
          misaligned(site);
        else
          lowestFault = std::min(address, lowestFault.value_or(address));
        continue;
      }
      range = *other;
    }
    visit(i, reinterpret_cast<Element *>(range.data), reinterpret_cast<Element *>(range.written),
          indexIn(range));
  }
  if (lowestFault)
    outOfBounds(site, *lowestFault);
}

void CheckedHost::load(const Access &access, void *lanes) {
  visitElement(access.dtype, [&]<typename Element>(Element) {
    auto *to = static_cast<LaneOf<Element> *>(lanes);
    std::fill_n(to, access.count, 0);
    forEachElement<Element>(access, [to](size_t i, Element *data, Element *, uint64_t index) {
      to[i] = __atomic_load_n(data + index, __ATOMIC_RELAXED);
    });
  });
}

void CheckedHost::store(const Access &access, const void *lanes) {
  visitElement(access.dtype, [&]<typename Element>(Element) {
    const auto *from = static_cast<const LaneOf<Element> *>(lanes);
    forEachElement<Element>(access,
                            [from](size_t i, Element *data, Element *marks, uint64_t index) {
                              storeRelaxed(data + index, Element(from[i]));
                              storeRelaxed(marks + index, writtenMark<Element>);
                            });
  });
}

void CheckedHost::update(const Access &access, Update update, void *oldLanes) {
  visitElement(access.dtype, [&]<typename Element>(Element) {
    auto *to = static_cast<LaneOf<Element> *>(oldLanes);
    std::fill_n(to, access.count, 0);
    forEachElement<Element>(access, [&](size_t i, Element *data, Element *marks, uint64_t index) {
      std::atomic_ref<Element> element(data[index]);
      Element old = element.load();
      while (!element.compare_exchange_weak(old, Element(update(i, old)))) {
      }
      to[i] = old;
      storeRelaxed(marks + index, writtenMark<Element>);
    });
  });
}

} // namespace tilescope::runtime::cpu
