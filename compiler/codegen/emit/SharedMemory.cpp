// Moving tiles through shared memory, at the swizzled places of gpu/layout/Swizzle.h.

#include "compiler/codegen/emit/Emitter.h"
#include "compiler/gpu/analysis/SharedUse.h"
#include "compiler/gpu/layout/Encodings.h"
#include "compiler/gpu/layout/Swizzle.h"
#include "compiler/support/Format.h"

namespace tilescope::codegen {
namespace {

using gpu::SharedAccess;
using llvm::Value;

Value *sharedBase(Emitter &e) {
  llvm::GlobalVariable *memory = e.module.getNamedGlobal(sharedMemoryName);
  if (!memory) {
    memory = new llvm::GlobalVariable(e.module, llvm::ArrayType::get(e.getInt8Ty(), 0), false,
                                      llvm::GlobalValue::ExternalLinkage, nullptr, sharedMemoryName,
                                      nullptr, llvm::GlobalValue::NotThreadLocal, sharedSpace);
    memory->setAlignment(llvm::Align(128));
  }
  return memory;
}

/// One side's view of a tile in shared memory.
class SharedTile {
public:
  SharedTile(Emitter &e, const LinearLayout &layout, const BitMap &placement, llvm::Type *element,
             int start, bool isLoad)
      : e(e), layout(layout), placement(placement), element(element),
        elementBytes(memoryBits(element) / 8), start(start),
        access(gpu::planSharedAccess(layout, placement, elementBytes, isLoad)),
        members{access.vector} {
    llvm::SmallVector<Index> images = access.addresses.mapped(placement).threads;
    for (Index &image : images)
      image *= elementBytes;
    threadBits = gpu::unionOf(images);
    threadOffset = e.mapThread(images);
  }

  /// Writes the registers whose indices have the value `round` in the bits that have no place.
  void store(const Registers &tile, Index round) {
    Value *firstCopy = e.holdsFirstCopy(layout);
    for (Index head : heads(round)) {
      Registers vector;
      for (Index member = 0; member < size(); ++member)
        vector.push_back(tile[layout.registerOf(head | members(member))]);
      auto [address, offset] = locate(head);
      e.store({"st.shared", "", address, offset, firstCopy}, vector);
    }
  }

  void load(Registers &tile, Index round) {
    tile.resize(layout.registerCount());
    for (Index head : heads(round)) {
      auto [address, offset] = locate(head);
      Registers vector = e.unpack(loadWords(e.CreatePtrAdd(address, e.getInt32(offset))), element);
      for (auto [member, value] : llvm::enumerate(vector))
        tile[layout.registerOf(head | members(member))] = value;
    }
  }

private:
  Index size() const { return 1U << members.images.size(); }

  llvm::SmallVector<Index> heads(Index round) const {
    Index mask = 0;
    for (Index bit : gpu::bitsOf(layout.registerMask() & ~gpu::unionOf(members.images)))
      if (placement(bit))
        mask |= bit;
    return llvm::map_to_vector(gpu::subsetsOf(mask), [&](Index head) { return round | head; });
  }

  /// The part of a register's offset that no thread bit touches is a constant in the instruction.
  std::pair<Value *, int> locate(Index head) {
    Index offset = placement(head) * elementBytes;
    Value *&address = addresses[offset & threadBits];
    if (!address)
      address = e.CreatePtrAdd(sharedBase(e), e.CreateXor(threadOffset, offset & threadBits));
    return {address, start + (offset & ~threadBits)};
  }

  Registers loadWords(Value *address) {
    int bits = memoryBits(element) * size();
    if (access.kind != SharedAccess::Kind::Plain)
      return e.membersOf(
          e.nvvm(format("ldmatrix.sync.aligned.m8n8.x{0}{1}.b16", bits / 32,
                        access.kind == SharedAccess::Kind::TransposedMatrix ? ".trans" : ""),
                 {address}, {address->getType()}));
    int wordBits = wordBitsFor(element, size());
    llvm::Type *type = e.getIntNTy(wordBits);
    if (bits > wordBits)
      type = llvm::FixedVectorType::get(type, bits / wordBits);
    return e.membersOf(e.CreateAlignedLoad(type, address, llvm::Align(bits / 8)));
  }

  Emitter &e;
  LinearLayout layout;
  BitMap placement;
  llvm::Type *element;
  int elementBytes;
  int start;
  SharedAccess access;
  BitMap members;
  Index threadBits = 0;
  Value *threadOffset = nullptr;
  llvm::SmallDenseMap<Index, Value *> addresses;
};

} // namespace

llvm::SmallVector<Registers> emitExchange(Emitter &e, mlir::Operation *op,
                                          const gpu::Exchange &exchange,
                                          llvm::ArrayRef<Registers> tiles) {
  std::vector<SharedTile> writers, readers;
  for (auto [position, tile] : llvm::enumerate(tiles)) {
    BitMap placement = gpu::choosePlacement(exchange.from, exchange.to,
                                            exchange.elementBytes[position], exchange.rounds);
    int start = gpu::sharedOffsetOf(op) + exchange.offsetOf(position);
    writers.emplace_back(e, exchange.from, placement, tile.front()->getType(), start, false);
    readers.emplace_back(e, exchange.to, placement, tile.front()->getType(), start, true);
  }
  llvm::SmallVector<Registers> results(tiles.size());
  for (Index round : gpu::subsetsOf(exchange.rounds)) {
    if (round > 0)
      e.barrier();
    for (auto [writer, tile] : llvm::zip(writers, tiles))
      writer.store(tile, round);
    e.barrier();
    for (auto [reader, result] : llvm::zip(readers, results))
      reader.load(result, round);
  }
  return results;
}

void emitSharedOp(Emitter &e, mlir::Operation *op) {
  auto view = [&](ttg::LocalAllocOp alloc, mlir::Value tile, bool isLoad) {
    return SharedTile(e, e.layoutOf(tile), gpu::placementOf(alloc.getType()),
                      e.elementTypeOf(tile.getType()), gpu::sharedOffsetOf(alloc), isLoad);
  };
  if (auto alloc = llvm::dyn_cast<ttg::LocalAllocOp>(op)) {
    view(alloc, alloc.getSrc(), false).store(e.of(alloc.getSrc()), 0);
  } else if (auto load = llvm::dyn_cast<ttg::LocalLoadOp>(op)) {
    Registers tile;
    view(load.getSrc().getDefiningOp<ttg::LocalAllocOp>(), load, true).load(tile, 0);
    e.bind(load.getResult(), std::move(tile));
  } else {
    e.bind(op->getResults(),
           emitExchange(e, op, *gpu::exchangeOf(op, e.target.numWarps), e.of(op->getOperands())));
  }
}

} // namespace tilescope::codegen
