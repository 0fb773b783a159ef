// Printing and assertions, while compiling and while running.

#include "compiler/frontend/kernel/Bundle.h"
#include "compiler/frontend/triton/Builtin.h"

namespace tilescope::frontend::triton {
namespace {

Value staticAssert(Call &call) {
  const Value &condition = call["cond"].value;
  if (!condition.isBool())
    call.refuse(format("needs a compile-time bool, not {0}", describe(condition)));
  if (condition.asInt() == 0)
    call.semantics.refuse(call.builder.isInLibrary()
                              ? strOf(call["msg"].value)
                              : "the static assertion fails" +
                                    (call.has("msg") ? ": " + strOf(call["msg"].value) : ""));
  return Value::none();
}

Value staticPrint(Call &call) {
  std::vector<std::string> parts;
  for (const Value &value : call["values"].value.items())
    parts.push_back(tilesIn(value).empty() ? strOf(value) : describe(value));
  call.kernel.print(llvm::join(parts, call.has("sep") ? strOf(call["sep"].value) : " "));
  return Value::none();
}

/// Asserts `condition` where the argument `mask` holds.
void emitAssertion(Call &call, Operand condition, const std::string &message) {
  Semantics &semantics = call.semantics;
  if (call.has("mask"))
    condition.value = semantics.logical(
        syntax::BoolOperator::Or, condition,
        {semantics.unary(syntax::UnaryOperator::Not, call["mask"]), call["mask"].span});
  Term term = semantics.termOf(condition);
  if (term.dtype() != DType::I1)
    call.refuse(format("needs a boolean condition, not {0}", typed::spell(term.type())));
  call.builder.create<typed::AssertOp>(call.builder.emit(term), message);
}

Value deviceAssert(Call &call) {
  if (call.semantics.target.debug)
    emitAssertion(call, call["cond"], call["msg"].value.str());
  else if (call.follows(Rule::CheckedAssertion))
    call.term("cond");
  return Value::none();
}

Value expectZero(Call &call) {
  call.term("mask");
  if (call.semantics.target.debug) {
    Operand zero{0, call.arguments.span};
    emitAssertion(call,
                  {call.semantics.compare(syntax::CompareOperator::Eq, call["x"], zero), zero.span},
                  "a value that is expected to be zero is not");
  }
  return call["x"].value;
}

/// An assumption only helps to optimise, so it can be dropped.
Value assume(Call &call) {
  Term condition = call.term("cond");
  if (condition.dtype() != DType::I1 || !condition.shape().empty())
    call.refuse(format("needs a boolean scalar, not {0}", typed::spell(condition.type())));
  return Value::none();
}

} // namespace

Value devicePrint(Call &call) {
  const Value &given = call["prefix"].value;
  if (!given.isStr() ||
      !llvm::all_of(given.str(), [](char c) { return llvm::isPrint(c) || llvm::isSpace(c); }))
    call.refuse(format("needs an ASCII string first, and is given {0}", describe(given)));
  Tiles inputs;
  for (const Operand &operand :
       llvm::drop_begin(call.arguments.positional, call.arguments.keyword("prefix") ? 0 : 1))
    inputs.push_back(call.builder.emit(call.semantics.termOf(operand)));
  std::string prefix = given.str();
  if (!inputs.empty()) {
    if (prefix.ends_with(' '))
      prefix.pop_back();
    prefix += prefix.ends_with(':') ? " " : ": ";
  }
  if (prefix.size() > 2 && !prefix.starts_with(' '))
    prefix.insert(0, " ");
  call.builder.create<typed::PrintOp>(prefix, call.flag("hex"), inputs);
  return Value::none();
}

llvm::ArrayRef<BuiltinEntry> debuggingBuiltins() {
  static constexpr BuiltinEntry table[] = {
      {"static_assert", "cond msg?", staticAssert},
      {"static_print", "*values sep? end? file? flush?", staticPrint},
      {"device_assert", "cond msg? mask?", deviceAssert},
      {"device_print", "prefix *args hex?", devicePrint},
      {"expect_zero", "x mask", expectZero},
      {"assume", "cond", assume},
  };
  return table;
}

} // namespace tilescope::frontend::triton
