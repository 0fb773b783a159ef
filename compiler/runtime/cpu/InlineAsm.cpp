// Inline PTX. Neighbouring elements make a group, and each group runs the snippet once.

#include "compiler/runtime/cpu/Conversions.h"
#include "compiler/runtime/cpu/Translator.h"
#include "compiler/runtime/cpu/ptx/Snippet.h"
#include "compiler/support/Format.h"

namespace tilescope::runtime::cpu {
namespace {

/// Where the elements of one tile lie among the snippet's operands.
struct Packing {
  size_t offset;
  int laneBytes;
  int bits;
  size_t firstOperand;
  size_t perOperand;
};

} // namespace

Registers Translator::translateInlineAsm(typed::InlineAsmOp op) {
  size_t pack = std::max<size_t>(op.getPack(), 1), operandCount = 0;
  Registers held;
  auto lay = [&](mlir::Value value, const Register &lanes) {
    int bits = bitWidth(laneType(value));
    size_t perOperand = std::clamp<size_t>(32 / bits, 1, pack);
    held.push_back(lanes);
    return Packing{lanes.offset, lanes.laneBytes, bits,
                   std::exchange(operandCount, operandCount + llvm::divideCeil(pack, perOperand)),
                   perOperand};
  };
  std::vector<Packing> outputs, inputs;
  for (mlir::Value result : op.getResults())
    outputs.push_back(lay(result, out.allocate(countOf(result), laneBytes(laneType(result)))));
  for (mlir::Value input : op.getInputs())
    inputs.push_back(lay(input, toBits(out, read(input), laneType(input))));

  // A constraint that is a number puts its input in that result's register.
  std::vector<size_t> places(operandCount);
  std::iota(places.begin(), places.end(), 0);
  llvm::SmallVector<llvm::StringRef> constraints;
  op.getConstraints().split(constraints, ',');
  for (auto [place, constraint] : llvm::zip(places, constraints))
    if (size_t tied = 0; !constraint.trim().getAsInteger(10, tied) && tied < operandCount)
      place = tied;

  std::optional<ptx::Snippet> snippet;
  try {
    snippet.emplace(op.getText(), operandCount);
  } catch (const ptx::Unknown &unknown) {
    refuse(op, format("the inline PTX `{0}`; a GPU can", unknown.statement));
  }
  out.add([=, snippet = *snippet, count = held.empty() ? 1 : held[0].count](Frame &frame) {
    std::vector<uint64_t> registers;
    for (size_t first = 0; first < count; first += pack) {
      registers = snippet.initialRegisters();
      size_t size = std::min(pack, count - first);
      for (auto [offset, bytes, bits, start, perOperand] : inputs)
        for (size_t i = 0; i < size; ++i) {
          uint64_t element = readLane(frame.at(offset), bytes, first + i) & llvm::maxUIntN(bits);
          size_t operand = start + i / perOperand;
          registers[places[operand]] = registers[operand] |= element << i % perOperand * bits;
        }
      snippet.run(registers, [&] { frame.loopAgain(); });
      for (auto [offset, bytes, bits, start, perOperand] : outputs)
        for (size_t i = 0; i < size; ++i)
          writeLane(frame.at(offset), bytes, first + i,
                    registers[start + i / perOperand] >> i % perOperand * bits &
                        llvm::maxUIntN(bits));
    }
  });
  Registers results;
  for (auto [result, bits] : llvm::zip(op.getResults(), held))
    results.push_back(fromBits(out, bits, laneType(result)));
  return results;
}

} // namespace tilescope::runtime::cpu
