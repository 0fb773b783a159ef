// A user's own PTX. A group of elements fills as many registers as it needs: elements of 32 bits or
// more have one each, and narrower ones share.

#include "compiler/codegen/emit/Emitter.h"
#include "compiler/support/Diagnostic.h"
#include "compiler/support/Format.h"

#include "llvm/IR/InlineAsm.h"
#include "llvm/Support/Regex.h"

namespace tilescope::codegen {
namespace {

using llvm::Value;

[[noreturn]] void reject(tt::InlineAsmOp op, const std::string &message) {
  throw Error(rules::refused, originOf(op.getLoc()).span(), message);
}

/// The type of the register that each constraint asks for.
struct Signature {
  llvm::SmallVector<llvm::Type *> outputs;
  llvm::SmallVector<llvm::Type *> inputs;
  /// Without the spaces that LLVM refuses.
  std::string constraints;
};

Signature signatureOf(Emitter &e, tt::InlineAsmOp op) {
  Signature signature{{}, {}, op.getConstraints().str()};
  std::erase(signature.constraints, ' ');
  for (llvm::StringRef constraint : llvm::split(signature.constraints, ',')) {
    if (constraint.empty() || constraint == "~{memory}")
      continue;
    llvm::StringRef letter = constraint;
    bool isOutput = letter.consume_front("=&") || letter.consume_front("=");
    llvm::Type *type = llvm::StringSwitch<llvm::Type *>(letter)
                           .Case("b", e.getInt1Ty())
                           .Cases({"c", "h"}, e.getInt16Ty())
                           .Case("r", e.getInt32Ty())
                           .Case("l", e.getInt64Ty())
                           .Case("f", e.getFloatTy())
                           .Case("d", e.getDoubleTy())
                           .Default(nullptr);
    if (size_t tied = 0; !letter.getAsInteger(10, tied) && tied < signature.outputs.size())
      type = signature.outputs[tied];
    if (!type || (isOutput && !signature.inputs.empty()))
      reject(op, format("`{0}` is not a constraint that can stand here; give the results first, "
                        "as `=r`, and use the letters b, c, h, r, l, f and d",
                        constraint));
    (isOutput ? signature.outputs : signature.inputs).push_back(type);
  }
  return signature;
}

/// LLVM ends the process at an operand that is not there.
void checkText(tt::InlineAsmOp op, size_t operands) {
  llvm::StringRef text = op.getAsmString();
  while (!(text = text.drop_until([](char c) { return c == '$'; })).empty()) {
    text = text.drop_front();
    if (text.consume_front("$") || text.consume_front("{:uid}"))
      continue;
    text.consume_front("{");
    if (size_t number = 0; text.consumeInteger(10, number) || number >= operands)
      reject(op, format("a `$` in the PTX names none of its {0} operands", operands));
  }
}

/// The same bits, cut or padded with zeros to the width of `type`.
Value *refit(Emitter &e, Value *word, llvm::Type *type) {
  Value *bits = e.CreateBitCast(word, e.getIntNTy(word->getType()->getScalarSizeInBits()));
  return e.CreateBitCast(e.CreateZExtOrTrunc(bits, e.getIntNTy(type->getScalarSizeInBits())), type);
}

/// Which element each of an op's registers for one group belongs to, and its width.
struct Word {
  size_t value;
  int bits;
};

llvm::SmallVector<Word> wordsOf(Emitter &e, mlir::TypeRange types, int pack) {
  llvm::SmallVector<Word> words;
  for (auto [position, type] : llvm::enumerate(types)) {
    llvm::Type *element = e.elementTypeOf(type);
    int bits = wordBitsFor(element, pack);
    words.append(pack * memoryBits(element) / bits, {position, bits});
  }
  return words;
}

} // namespace

void emitInlineAsm(Emitter &e, tt::InlineAsmOp op) {
  int pack = static_cast<int>(op.getPackedElement());
  if (pack < 1 || !std::has_single_bit(static_cast<unsigned>(pack)))
    Emitter::refuse(op, "`pack` must be a power of two");
  Signature signature = signatureOf(e, op);
  llvm::SmallVector<Word> outputs = wordsOf(e, op.getResultTypes(), pack);
  size_t inputs = wordsOf(e, op->getOperandTypes(), pack).size();
  if (outputs.size() != signature.outputs.size() || inputs != signature.inputs.size())
    reject(op,
           format("with pack={0} the results take {1} registers and the arguments {2}, but the "
                  "constraints name {3} and {4}",
                  pack, outputs.size(), inputs, signature.outputs.size(), signature.inputs.size()));
  checkText(op, outputs.size() + inputs);

  int count =
      op->getNumResults() + op->getNumOperands() == 0
          ? 1
          : e.layoutOf(op->getNumResults() ? op.getResult(0) : op.getOperand(0)).registerCount();
  llvm::SmallVector<Registers> results(op.getNumResults());
  for (int first = 0; first < count; first += pack) {
    Registers arguments;
    for (mlir::Value operand : op.getArgs()) {
      // A thread with fewer elements than a group repeats them.
      Registers group = llvm::map_to_vector<4>(
          llvm::seq(pack), [&](int member) { return e.of(operand)[(first + member) % count]; });
      for (Value *word : e.pack(group, wordBitsFor(group.front()->getType(), pack)))
        arguments.push_back(refit(e, word, signature.inputs[arguments.size()]));
    }
    Registers words = e.inlinePtx(op.getAsmString(), signature.constraints, signature.outputs,
                                  arguments, !op.getPure());
    for (auto [word, output] : llvm::zip(words, outputs))
      results[output.value].append(e.unpack({refit(e, word, e.getIntNTy(output.bits))},
                                            e.elementTypeOf(op.getType(output.value))));
  }
  for (Registers &result : results)
    result.truncate(count);
  e.bind(op.getResults(), results);
}

} // namespace tilescope::codegen
