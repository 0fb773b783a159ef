// Inline PTX, and what `tl.extra.cuda` builds on it.

#include "compiler/frontend/kernel/Bundle.h"
#include "compiler/frontend/triton/Builtin.h"

namespace tilescope::frontend::triton {
namespace {

const std::string &textOf(const Call &call, const char *parameter) {
  if (!call[parameter].value.isStr())
    call.refuse(
        format("needs a string as `{0}`, not {1}", parameter, describe(call[parameter].value)));
  return call[parameter].value.str();
}

Value inlineAssembly(Call &call) {
  const Operand &given = call["args"];
  if (!given.value.isTuple())
    call.refuse(format("needs a list as `args`, not {0}", describe(given.value)));
  std::vector<Term> terms;
  for (const Value &item : given.value.items())
    terms.push_back(call.semantics.termOf({item, given.span}));
  Tiles inputs = call.semantics.emitTogether(terms);
  Shape shape(inputs.empty() ? Shape() : Shape(shapeOf(inputs[0].getType())));

  const Operand &dtype = call["dtype"];
  llvm::SmallVector<mlir::Type> types;
  for (const Value &item :
       dtype.value.isTuple() ? dtype.value.items() : llvm::ArrayRef(dtype.value))
    types.push_back(tileOrScalar(shape, call.semantics.elementTypeOf({item, dtype.span})));
  int64_t pack = call.integer("pack");
  int64_t count = mlir::ShapedType::getNumElements(shape);
  if (pack < 1 || pack > maxTileElements || (!inputs.empty() && count % pack != 0))
    call.refuse(format("needs a `pack` that divides the number of elements, {0}, and is given {1}",
                       count, pack));
  auto op = call.builder.create<typed::InlineAsmOp>(
      types, textOf(call, "asm"), textOf(call, "constraints"), static_cast<uint32_t>(pack),
      call.flag("is_pure"), inputs);
  Tiles results = op.getResults();
  return dtype.value.isTuple() ? Value::tuple({results.begin(), results.end()}) : Value(results[0]);
}

/// An instruction with no input and one integer result.
mlir::Value instruction(const Call &call, const char *text, DType dtype, bool isPure) {
  return call.builder
      .create<typed::InlineAsmOp>(call.builder.typeOf(dtype), text,
                                  dtype == DType::I64 ? "=l" : "=r", 1U, isPure, mlir::ValueRange())
      .getResult(0);
}

/// Tilescope launches no kernel early, so a kernel's predecessors have always ended.
Value dependencyControl(Call &call) {
  if (call.semantics.target.capability < 90)
    call.refuse("needs sm_90 or later");
  return Value::none();
}

Value capabilityAtLeast(Call &call) {
  int64_t minor = call.has("minor") ? call.integer("minor") : 0;
  int capability = call.semantics.target.capability;
  return std::pair<int64_t, int64_t>(capability / 10, capability % 10) >=
         std::pair(call.integer("major"), minor);
}

} // namespace

llvm::ArrayRef<BuiltinEntry> assemblyBuiltins() {
  static constexpr BuiltinEntry table[] = {
      {"inline_asm_elementwise", "asm constraints args dtype is_pure pack", inlineAssembly},
      {"extern_elementwise", "lib_name lib_path args arg_type_symbol_dict is_pure",
       externalFunction},
  };
  return table;
}

llvm::ArrayRef<BuiltinEntry> cudaBuiltins() {
  static constexpr BuiltinEntry table[] = {
      {"globaltimer", "",
       [](Call &call) {
         return Value(instruction(call, "mov.u64 $0, %globaltimer;", DType::I64, false));
       }},
      {"smid", "",
       [](Call &call) { return Value(instruction(call, "mov.u32 $0, %smid;", DType::I32, true)); }},
      {"num_warps", "", [](Call &call) { return Value(call.semantics.target.numWarps); }},
      {"num_threads", "", [](Call &call) { return Value(call.semantics.target.numWarps * 32); }},
      {"gdc_wait", "", dependencyControl},
      {"gdc_launch_dependents", "", dependencyControl},
      {"cuda_capability_geq", "major minor?", capabilityAtLeast},
  };
  return table;
}

} // namespace tilescope::frontend::triton
