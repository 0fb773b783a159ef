#pragma once

// Typed IR to the interpreter's steps.

#include "compiler/runtime/cpu/Dataflow.h"
#include "compiler/runtime/cpu/Emitter.h"

namespace tilescope::runtime::cpu {

/// Lets a tool decide how some ops run.
class Instruments {
public:
  virtual ~Instruments() = default;

  /// Asked about dots and `builtin` ops. Nothing leaves the op to the translator.
  virtual std::optional<Registers> translate(Emitter &out, mlir::Operation *op,
                                             const Registers &operands) = 0;
  /// The bits of the position along a reduction's axis, in the order in which to combine them.
  /// Empty leaves that to the translator.
  virtual std::vector<int> reductionOrder(mlir::Operation *op) = 0;
};

/// With a slice, only that part of the kernel. Throws an `Error` for what cannot be interpreted.
Program translate(mlir::Operation *kernel, const Slice *slice = nullptr,
                  Instruments *instruments = nullptr);

/// Pointers count as `U64`.
DType laneType(mlir::Value value);

[[noreturn]] void refuse(mlir::Operation *op, const std::string &what);

/// Each family of ops is translated in a file of its own.
class Translator {
public:
  Translator(const Slice *slice, Instruments *instruments)
      : slice(slice), instruments(instruments) {}

  Program translateKernel(typed::KernelOp kernel);

private:
  /// A tile as [outer, length, inner], around the axis of a reduction or a scan.
  struct Axis {
    int64_t outer;
    int64_t length;
    int64_t inner;
  };

  // Translator.cpp
  /// Returns what the block yields.
  Registers translateBlock(mlir::Block &block, llvm::ArrayRef<Register> arguments);
  Registers translateOp(mlir::Operation *op);
  bool needs(mlir::Value value) const { return !slice || slice->has(value); }
  size_t countOf(mlir::Value value) const;
  Register read(mlir::Value value);
  Registers readAll(mlir::ValueRange values);
  Register allocateFor(mlir::Value value);
  Registers allocateAll(mlir::ValueRange values);

  // ValueOps.cpp
  Registers translateValueOp(mlir::Operation *op);
  Register elementwise(mlir::Operation *op, Loop loop);
  Register gridValue(Grid Frame::*member, unsigned axis);

  // ControlOps.cpp
  Registers translateIf(typed::IfOp op);
  Registers translateFor(typed::ForOp op);
  Registers translateWhile(typed::WhileOp op);

  // MemoryOps.cpp
  std::function<Access(Frame &)> prepareAccess(mlir::Operation *op);
  Registers translateLoad(typed::LoadOp op);
  Registers translateStore(typed::StoreOp op);
  Registers translateAtomic(mlir::Operation *op);

  // Indexing.cpp
  Registers translateGather(typed::GatherOp op);
  Registers translateHistogram(typed::HistogramOp op);

  // InlineAsm.cpp
  Registers translateInlineAsm(typed::InlineAsmOp op);

  // DebugOps.cpp
  Registers translatePrint(typed::PrintOp op);
  Registers translateAssert(typed::AssertOp op);

  // Reductions.cpp
  static Axis axisOf(mlir::Operation *op, unsigned axis);
  Registers translateReduce(typed::ReduceOp op);
  Registers reduceInOrder(typed::ReduceOp op, std::vector<int> order);
  Registers translateScan(typed::ScanOp op);
  Registers scan(mlir::Block &block, const Registers &inputs, Axis axis);
  Registers take(const Registers &inputs, Axis axis, int64_t first, int64_t step, int64_t count);
  Registers combine(mlir::Block &block, const Registers &earlier, const Registers &later);
  /// Runs a block that takes and yields scalars on each lane of the arguments.
  Registers mapBlock(mlir::Block &block, const Registers &arguments);
  Registers mapOneByOne(mlir::Block &block, const Registers &arguments);

  const Slice *slice;
  Instruments *instruments;
  Program program;
  Emitter out;
  /// Declared after `out`, to which registers go back.
  llvm::DenseMap<mlir::Value, Register> live;
  llvm::DenseMap<mlir::Operation *, size_t> siteNumbers;
  /// Inside the block of a reduction or a scan, each scalar stands for this many lanes.
  size_t spread = 1;
};

Register emitDot(Emitter &out, typed::DotOp op, llvm::ArrayRef<Register> operands);
/// Counts the dot's arithmetic, and does none of it.
void emitDotCount(Emitter &out, typed::DotOp op);
Register emitLibdevice(Emitter &out, typed::LibdeviceOp op, llvm::ArrayRef<Register> operands);

} // namespace tilescope::runtime::cpu
