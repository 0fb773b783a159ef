// A scan doubles the length of its runs with each bit of the axis.
//
// Each thread first scans the runs that lie in its own registers; call those chunks. From then on
// it keeps the total of every run that it takes part in, and for each chunk a carry: all that comes
// before the chunk in its run. To join two runs, the later one puts the earlier one's total in
// front of its carries. The other run's total is in a register, or comes by a shuffle; the totals
// of other warps are brought into registers through shared memory, once. Last, each carry is
// applied to its chunk. There is no identity element, so a carry comes with a flag that says
// whether it exists.

#include "compiler/codegen/emit/Emitter.h"
#include "compiler/dialects/Shapes.h"

#include <map>

namespace tilescope::codegen {
namespace {

using gpu::subsetsOf;
using llvm::Value;

class Scan {
public:
  Scan(Emitter &e, tt::ScanOp op)
      : e(e), op(op), layout(e.layoutOf(op.getSrcs().front())),
        axis(gpu::axisMask(shapeOf(op.getSrcs().front().getType()), op.getAxis())),
        elements(transposed(e.of(op.getSrcs()))) {}

  void run() {
    Index outside = axis & ~layout.registerMask();
    chunk = axis & ((outside & -outside) - 1);
    scanChunks();
    for (Index bit : gpu::bitsOf(axis & ~chunk)) {
      if (bit & gpu::unionOf(layout.warps()) & ~held)
        gatherWarps();
      if (bit & held)
        joinHeld(bit);
      else
        joinLanes(bit);
    }
    for (auto [reg, element] : llvm::enumerate(elements))
      if (const Carry &carry = carries[layout.indexOf(reg) & ~chunk]; carry.exists)
        element = select(carry.exists, e.combine(op, carry.value, element), element);
    e.bind(op.getResults(), transposed(elements));
  }

private:
  struct Carry {
    Registers value;
    /// Null while it cannot exist.
    Value *exists = nullptr;
  };

  /// A reverse scan takes the half of a run whose bit is set as the earlier.
  Index earlierHalf(Index bit) { return op.getReverse() ? bit : 0; }

  Value *isLater(Index bit) {
    Value *isSet = e.holdsBit(layout, bit);
    return op.getReverse() ? e.CreateNot(isSet) : isSet;
  }

  Registers select(Value *condition, const Registers &a, const Registers &b) {
    if (condition == e.getTrue())
      return a;
    Registers result;
    for (auto [x, y] : llvm::zip(a, b))
      result.push_back(e.CreateSelect(condition, x, y));
    return result;
  }

  void scanChunks() {
    held = layout.registerMask() & ~chunk;
    for (Index head : subsetsOf(held)) {
      Registers running;
      for (Index member : subsetsOf(chunk)) {
        Registers &element = elements[layout.registerOf(head | (member ^ earlierHalf(chunk)))];
        running = element = running.empty() ? element : e.combine(op, running, element);
      }
      totals[head] = running;
      carries[head] = {};
    }
  }

  /// Of the totals that differ only in other warps' bits, the one for this warp.
  Registers pickOwn(const std::map<Index, Registers> &from, Index key, Index warps) {
    if (!warps)
      return from.at(key);
    Index bit = warps & -warps;
    return select(e.holdsBit(layout, bit), pickOwn(from, key | bit, warps ^ bit),
                  pickOwn(from, key, warps ^ bit));
  }

  /// Puts the total of the earlier run before the carries of the chunks that are in the later.
  void extendCarries(Index bit, const std::map<Index, Registers> &earlier) {
    bool inRegisters = bit & layout.registerMask();
    Value *later = inRegisters ? e.getTrue() : isLater(bit);
    Index otherWarps = held & ~bit & ~layout.registerMask();
    std::map<Index, Registers> own;
    for (auto &[head, carry] : carries) {
      if (inRegisters && (head & bit) == earlierHalf(bit))
        continue;
      Registers &before = own[head & held & ~bit];
      if (before.empty())
        before = pickOwn(earlier, head & held & ~bit, otherWarps);
      if (!carry.exists) {
        carry = {before, later};
        continue;
      }
      Registers extended = select(carry.exists, e.combine(op, before, carry.value), before);
      carry = {select(later, extended, carry.value),
               inRegisters ? later : e.CreateOr(later, carry.exists)};
    }
  }

  void joinHeld(Index bit) {
    std::map<Index, Registers> earlier, joined;
    for (Index key : subsetsOf(held & ~bit)) {
      earlier[key] = totals[key | earlierHalf(bit)];
      joined[key] = e.combine(op, earlier[key], totals[key | (bit ^ earlierHalf(bit))]);
    }
    extendCarries(bit, earlier);
    totals = std::move(joined);
    held &= ~bit;
  }

  void joinLanes(Index bit) {
    int laneMask = 1 << (llvm::find(layout.threads, bit) - layout.threads.begin());
    Value *later = isLater(bit);
    std::map<Index, Registers> others;
    for (auto &[key, total] : totals) {
      const Registers &other = others[key] = e.shuffle(total, laneMask);
      total = e.combine(op, select(later, other, total), select(later, total, other));
    }
    extendCarries(bit, others);
  }

  /// Totals are kept in the order of their keys, which is the order of registers.
  void gatherWarps() {
    auto tuples = llvm::to_vector(llvm::make_second_range(totals));
    tuples = transposed(
        emitExchange(e, op, *gpu::exchangeOf(op, e.target.numWarps), transposed(tuples)));
    held |= axis & gpu::unionOf(layout.warps());
    for (auto [key, tuple] : llvm::zip_equal(subsetsOf(held), tuples))
      totals[key] = tuple;
  }

  Emitter &e;
  tt::ScanOp op;
  LinearLayout layout;
  Index axis;
  llvm::SmallVector<Registers> elements;
  /// The register bits along which a chunk lies.
  Index chunk = 0;
  /// The index bits that tell apart the totals in this thread.
  Index held = 0;
  std::map<Index, Registers> totals;
  /// By the index of the chunk's first register.
  std::map<Index, Carry> carries;
};

} // namespace

void emitScan(Emitter &e, tt::ScanOp op) { Scan(e, op).run(); }

} // namespace tilescope::codegen
