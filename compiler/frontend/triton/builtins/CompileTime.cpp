// Builtins that emit nothing, those that only the evaluator itself reads, and Python's own.

#include "compiler/frontend/kernel/Bundle.h"
#include "compiler/frontend/triton/Builtin.h"

namespace tilescope::frontend::triton {
namespace {

Value nothing(Call &) { return Value::none(); }

Value onlyInLoops(Call &call) { call.refuse("can be used only as the iterator of a `for`"); }

Value staticAssert(Call &call) {
  const Value &condition = call["cond"].value;
  if (!condition.isBool())
    call.refuse(format("needs a compile-time bool, not {0}", describe(condition)));
  if (condition.asInt() == 0)
    call.semantics.refuse("the static assertion fails" +
                          (call.has("msg") ? ": " + strOf(call["msg"].value) : ""));
  return Value::none();
}

/// Without Triton's debug mode these check nothing, and an assumption only helps to optimise.
Value ignoredCondition(Call &call) {
  call.term("cond");
  return Value::none();
}

Value capabilityAtLeast(Call &call) {
  int64_t minor = call.has("minor") ? call.integer("minor") : 0;
  return std::pair<int64_t, int64_t>(call.semantics.capability / 10,
                                     call.semantics.capability % 10) >=
         std::pair(call.integer("major"), minor);
}

Value integerType(Call &call) {
  auto bits = static_cast<int>(call.integer("bitwidth"));
  std::optional<DType> dtype = integerDType(bits, bits > 1 && call.flag("signed"));
  if (!dtype)
    call.refuse(format("knows no integer of {0} bits", bits));
  return dtypeValue(call.kernel.world, *dtype);
}

Value floorLog2(Call &call) { return llvm::Log2_64(std::max<int64_t>(call.integer("i"), 1)); }

template <bool IsMaximum>
Value pythonExtremum(Call &call) {
  llvm::ArrayRef<Operand> operands = call.arguments.positional;
  if (llvm::none_of(operands, [](const Operand &operand) { return operand.value.isTile(); })) {
    if (!llvm::all_of(operands, [](const Operand &operand) { return operand.value.isNumber(); }) ||
        operands.empty())
      call.refuse("takes separate numbers in a kernel");
    Evaluator &evaluator = call.kernel;
    Value python = evaluator.attribute(evaluator.world.builtins(), call.builtin.name);
    return evaluator.call(python, {call["values"].value});
  }
  if (operands.size() < 2)
    call.refuse(format("needs two or more values; `tl.{0}` reduces one tile", call.builtin.name));
  Term result = call.semantics.termOf(operands.front());
  for (const Operand &operand : operands.drop_front())
    result = call.builder.termOf(call.semantics.extremum(IsMaximum, propagatesNan(call), result,
                                                         call.semantics.termOf(operand)));
  return result.tile;
}

Value hasAttribute(Call &call) {
  std::optional<Value> member = call.kernel.memberOf(call["object"], call["name"].value.str());
  return member && member->isUnknown() ? *member : Value(member.has_value());
}

Value getAttribute(Call &call) {
  if (std::optional<Value> member = call.kernel.memberOf(call["object"], call["name"].value.str()))
    return *member;
  if (call.arguments.size() < 3)
    call.refuse("finds no attribute " + reprOf(call["name"].value));
  return call["default"].value;
}

} // namespace

llvm::ArrayRef<BuiltinEntry> compileTimeBuiltins() {
  static constexpr BuiltinEntry table[] = {
      {"constexpr", "value", [](Call &call) { return call["value"].value; }},
      {"condition", "arg1 disable_licm?", [](Call &call) { return call["arg1"].value; }},
      {"range",
       "arg1 arg2? step? num_stages? loop_unroll_factor? disallow_acc_multi_buffer? flatten? "
       "warp_specialize? disable_licm?",
       onlyInLoops},
      {"static_range", "arg1 arg2? step?", onlyInLoops},
      {"static_assert", "cond msg?", staticAssert},
      {"static_print", "*values sep? end? file? flush?", nothing},
      {"device_assert", "cond msg? mask?", ignoredCondition},
      {"assume", "cond", ignoredCondition},
      {"cuda_capability_geq", "major minor?", capabilityAtLeast},
      {"get_int_dtype", "bitwidth signed", integerType},
      {"_log2", "i", floorLog2},
      {"_unwrap_if_constexpr", "o", [](Call &call) { return call["o"].value; }},
      {"device_print"},
      {"inline_asm_elementwise"},
      {"extern_elementwise"},
      {"map_elementwise"},
      {"const"},
      {"constexpr_type"},
      {"slice"},
      {"tensor"},
      {"tensor_descriptor"},
      {"tensor_descriptor_type"},
      {"tuple"},
      {"tuple_type"},
  };
  return table;
}

llvm::ArrayRef<BuiltinEntry> pythonBuiltins() {
  static constexpr BuiltinEntry table[] = {
      {"min", "*values propagate_nan?", pythonExtremum<false>},
      {"max", "*values propagate_nan?", pythonExtremum<true>},
      {"range", "arg1 arg2? step? num_stages? loop_unroll_factor?", onlyInLoops},
      {"hasattr", "object name", hasAttribute},
      {"getattr", "object name default?", getAttribute},
      {"print"},
  };
  return table;
}

} // namespace tilescope::frontend::triton
