// Reductions, scans and maps. The first two combine many pairs at a time: the block that combines
// two scalars is translated to work on that many lanes. A reduction of 8 combines 4 pairs, then 2,
// then 1.

#include "compiler/dialects/Shapes.h"
#include "compiler/runtime/cpu/Arithmetic.h"
#include "compiler/runtime/cpu/Conversions.h"
#include "compiler/runtime/cpu/Translator.h"

#include "llvm/Support/SaveAndRestore.h"

namespace tilescope::runtime::cpu {
namespace {

/// The block is straight-line arithmetic on scalars.
bool canSpread(mlir::Block &block) {
  return llvm::all_of(block, [](mlir::Operation &op) {
    return op.getNumRegions() == 0 && mlir::isMemoryEffectFree(&op) &&
           llvm::none_of(op.getOperandTypes(), isTile) &&
           llvm::none_of(op.getResultTypes(), isTile);
  });
}

/// The loop of a block that is one commutative op on its two arguments, or null.
Loop commutativeLoop(mlir::Block &block) {
  using enum typed::BinaryKind;
  auto op = llvm::dyn_cast<typed::BinaryOp>(block.front());
  if (!op || block.getNumArguments() != 2 || op->getNextNode() != block.getTerminator() ||
      block.getTerminator()->getOperand(0) != op.getResult() ||
      !llvm::equal(op->getOperands(), block.getArguments()) ||
      !llvm::is_contained({Add, Mul, And, Or, Xor, Min, Max, MinNan, MaxNan}, op.getKind()))
    return nullptr;
  return binaryLoop(op.getKind(), laneType(op));
}

/// Combines the two halves of each row where they lie.
Register foldHalves(Emitter &out, Loop loop, const Register &input, size_t rows) {
  Register result = out.allocate(input.count / 2, input.laneBytes);
  size_t half = result.count / rows, bytes = half * input.laneBytes;
  out.add([=, to = result.offset, from = input.offset](Frame &frame) {
    for (size_t row = 0; row < rows; ++row) {
      const std::byte *first = frame.at(from + 2 * row * bytes);
      loop(frame.at(to + row * bytes), {first, first + bytes}, half);
    }
  });
  return result;
}

} // namespace

Translator::Axis Translator::axisOf(mlir::Operation *op, unsigned axis) {
  llvm::ArrayRef<int64_t> shape = shapeOf(op->getOperand(0).getType());
  return {llvm::product_of(shape.take_front(axis)), shape[axis],
          llvm::product_of(shape.drop_front(axis + 1))};
}

/// The `count` places along the axis that are `step` apart from `first`.
Registers Translator::take(const Registers &inputs, Axis axis, int64_t first, int64_t step,
                           int64_t count) {
  return llvm::map_to_vector<2>(inputs, [&](const Register &input) {
    return out.gather({input, {axis.length * axis.inner, step * axis.inner, 1}, first * axis.inner},
                      {axis.outer, count, axis.inner});
  });
}

Registers Translator::combine(mlir::Block &block, const Registers &earlier,
                              const Registers &later) {
  Registers arguments = earlier;
  llvm::append_range(arguments, later);
  return mapBlock(block, arguments);
}

Registers Translator::mapBlock(mlir::Block &block, const Registers &arguments) {
  if (!canSpread(block))
    return mapOneByOne(block, arguments);
  llvm::SaveAndRestore widened(spread, arguments[0].count);
  return translateBlock(block, arguments);
}

Registers Translator::mapOneByOne(mlir::Block &block, const Registers &arguments) {
  struct Move {
    size_t tile;
    size_t scalar;
    size_t bytes;
  };
  size_t count = arguments[0].count;
  std::vector<Move> inputs, outputs;
  Registers scalars, results;
  for (const Register &argument : arguments) {
    scalars.push_back(out.allocate(1, argument.laneBytes));
    inputs.push_back({argument.offset, scalars.back().offset, size_t(argument.laneBytes)});
  }
  for (mlir::Value result : block.getTerminator()->getOperands())
    results.push_back(out.allocate(count, laneBytes(laneType(result))));
  Steps body = out.collect([&] {
    Registers yielded = translateBlock(block, scalars);
    for (auto [result, scalar] : llvm::zip_equal(results, yielded))
      outputs.push_back({result.offset, scalar.offset, size_t(result.laneBytes)});
  });
  out.add([=](Frame &frame) {
    for (size_t i = 0; i < count; ++i) {
      for (auto [tile, scalar, bytes] : inputs)
        std::memcpy(frame.at(scalar), frame.at(tile + i * bytes), bytes);
      frame.run(body);
      for (auto [tile, scalar, bytes] : outputs)
        std::memcpy(frame.at(tile + i * bytes), frame.at(scalar), bytes);
    }
  });
  return results;
}

Registers Translator::reduceInOrder(typed::ReduceOp op, std::vector<int> order) {
  Registers values = readAll(op.getInputs());
  Axis axis = axisOf(op, op.getAxis());
  for (int bit : order) {
    Axis pairs{axis.outer * (axis.length >> (bit + 1)), 2, axis.inner << bit};
    values = combine(*op.getBody(), take(values, pairs, 0, 1, 1), take(values, pairs, 1, 1, 1));
    axis.length /= 2;
    for (int &later : order)
      later -= later > bit;
  }
  return values;
}

Registers Translator::translateReduce(typed::ReduceOp op) {
  if (instruments)
    if (std::vector<int> order = instruments->reductionOrder(op); !order.empty())
      return reduceInOrder(op, std::move(order));
  Registers values = readAll(op.getInputs());
  Loop loop = commutativeLoop(*op.getBody());
  for (Axis axis = axisOf(op, op.getAxis()); axis.length > 1; axis.length /= 2) {
    int64_t half = axis.length / 2;
    // Pairs of neighbours keep the order, which a block that is not commutative needs.
    if (loop)
      values = {
          narrow(out, foldHalves(out, loop, values[0], axis.outer), laneType(op.getResult(0)))};
    else
      values =
          combine(*op.getBody(), take(values, axis, 0, 2, half), take(values, axis, 1, 2, half));
  }
  return values;
}

/// Scanning the sums of neighbours gives every odd place. Each even place then follows from the
/// odd one before it.
Registers Translator::scan(mlir::Block &block, const Registers &inputs, Axis axis) {
  if (axis.length == 1)
    return inputs;
  Axis pairs{axis.outer, axis.length / 2, axis.inner};
  Registers results = llvm::map_to_vector<2>(
      inputs, [&](const Register &input) { return out.allocate(input.count, input.laneBytes); });
  auto put = [&](const Registers &values, int64_t first, int64_t count) {
    Indices shape{axis.outer, count, axis.inner};
    for (auto [result, value] : llvm::zip_equal(results, values))
      out.copy({result, {axis.length * axis.inner, 2 * axis.inner, 1}, first * axis.inner},
               {value, rowMajor(shape)}, shape);
  };
  Registers odd = scan(block,
                       combine(block, take(inputs, axis, 0, 2, pairs.length),
                               take(inputs, axis, 1, 2, pairs.length)),
                       pairs);
  put(take(inputs, axis, 0, 1, 1), 0, 1);
  put(odd, 1, pairs.length);
  if (int64_t rest = pairs.length - 1; rest > 0)
    put(combine(block, take(odd, pairs, 0, 1, rest), take(inputs, axis, 2, 2, rest)), 2, rest);
  return results;
}

Registers Translator::translateScan(typed::ScanOp op) {
  Axis axis = axisOf(op, op.getAxis());
  auto oriented = [&](const Registers &values) {
    return op.getReverse() ? take(values, axis, axis.length - 1, -1, axis.length) : values;
  };
  return oriented(scan(*op.getBody(), oriented(readAll(op.getInputs())), axis));
}

} // namespace tilescope::runtime::cpu
