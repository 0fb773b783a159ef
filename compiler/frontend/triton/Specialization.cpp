#include "compiler/frontend/triton/Specialization.h"

#include "compiler/dialects/Locations.h"
#include "compiler/frontend/kernel/Bundle.h"
#include "compiler/frontend/triton/KernelEvaluator.h"
#include "compiler/frontend/triton/LoweringLimits.h"
#include "compiler/support/Format.h"

namespace tilescope::frontend::triton {
namespace {

/// The only divisibility that the launcher looks for.
constexpr int32_t alignment = 16;

Value valueOf(const Number &number) {
  if (const auto *large = std::get_if<uint64_t>(&number))
    return Value::unsignedInteger(*large);
  return std::visit([](auto plain) { return Value(plain); }, number);
}

/// The type that the launcher gives a number. Unlike a literal, it is never u32.
std::optional<DType> launcherTypeOf(const Value &number) {
  if (number.isBool() || number.isFloat())
    return number.isBool() ? DType::I1 : DType::Fp32;
  if (number.asInt())
    return llvm::isInt<32>(*number.asInt()) ? DType::I32 : DType::I64;
  return number.bigInt().isIntN(64) && !number.bigInt().isNegative() ? std::optional(DType::U64)
                                                                     : std::nullopt;
}

int capabilityOf(llvm::StringRef arch) {
  int capability = 0;
  if (!arch.consume_front("sm_") || arch.consumeInteger(10, capability))
    throw Error(rules::badInput, {}, "the target must be named like sm_90");
  return capability;
}

/// Turns a launch's arguments into the kernel's run-time parameters and compile-time values.
class Signature {
public:
  Signature(ModuleState &state, KernelEvaluator &evaluator, mlir::Block &body, TypedKernel &result)
      : state(state), evaluator(evaluator), body(body), result(result) {}

  Value bind(const JitParameter &parameter, const Launch &launch) {
    current = &parameter;
    evaluator.moveTo(parameter.node->nameSpan);
    auto given = llvm::find_if(launch.arguments,
                               [&](const Argument &each) { return each.name == parameter.name(); });
    if (given == launch.arguments.end()) {
      if (!parameter.defaultValue)
        reject("has no value");
      return bindValue(*parameter.defaultValue);
    }
    if (const auto *array = std::get_if<ArrayArgument>(&given->value))
      return bindPointer(array->dtype, array->offset * byteSize(array->dtype) % alignment == 0);
    if (const auto *pointer = std::get_if<PointerArgument>(&given->value))
      return bindPointer(pointer->pointee, true);
    if (const auto *constant = std::get_if<ConstantArgument>(&given->value))
      return bindValue(unwrap(state.evaluateText(constant->expression)));
    const auto &scalar = std::get<ScalarArgument>(given->value);
    Value value = scalar.value ? valueOf(*scalar.value) : Value();
    if (scalar.dtype && !parameter.isConstexpr)
      return bindScalar(*scalar.dtype, value, false);
    if (!scalar.value)
      reject(parameter.isConstexpr ? "is a tl.constexpr, so it needs a value" : "has no type");
    return bindValue(value);
  }

  std::vector<llvm::StringRef> names;
  std::vector<int32_t> divisibility;

private:
  [[noreturn]] void reject(const std::string &problem) const {
    throw Error(rules::badInput, current->node->nameSpan,
                format("`{0}` {1}", current->name(), problem));
  }

  Value addParameter(mlir::Type type, bool isDivisible, std::optional<Number> value) {
    names.emplace_back(current->name());
    divisibility.push_back(
        isDivisible && current->specializes && current->specializesAlignment ? alignment : 1);
    result.scalarValues.push_back(value);
    return mlir::Value(
        body.addArgument(type, named(evaluator.builder.location(), current->name())));
  }

  Value bindPointer(DType pointee, bool isAligned) {
    if (current->isConstexpr)
      reject("is a tl.constexpr, so it cannot be an array");
    if (current->annotatedType && !current->isAnnotatedPointer)
      reject(
          format("is annotated as {0}, so it cannot be an array", nameOf(*current->annotatedType)));
    pointee = current->annotatedType.value_or(pointee);
    evaluator.semantics.checkAvailable(pointee);
    Builder &builder = evaluator.builder;
    return addParameter(typed::PointerType::get(builder.context(), builder.typeOf(pointee)),
                        isAligned, std::nullopt);
  }

  Value bindScalar(DType dtype, const Value &value, bool looksForDivisor) {
    if (current->isAnnotatedPointer)
      reject("is annotated as a pointer, so it cannot be a number");
    if (value.isFloat() && isInteger(dtype))
      reject(format("is of type {0}, so it cannot be {1}", nameOf(dtype), reprOf(value)));
    evaluator.semantics.checkAvailable(dtype);
    std::optional<Number> number;
    if (value.isNumber())
      number = isFloat(dtype)       ? Number(*value.asDouble())
               : dtype == DType::I1 ? Number(*value.asDouble() != 0)
               : value.asInt()      ? Number(*value.asInt())
                                    : Number(value.bigInt().trunc(64).getZExtValue());
    bool isDivisible = looksForDivisor && isInteger(dtype) && dtype != DType::I1 &&
                       value.bigInt().srem(alignment) == 0;
    return addParameter(evaluator.builder.typeOf(dtype), isDivisible, number);
  }

  /// The items of a tuple are typed as parameters are, but their values are fixed here.
  Value bindItem(const Value &item) {
    if (item.isTuple()) {
      std::vector<Value> items;
      for (const Value &inner : item.items())
        items.push_back(bindItem(inner));
      return Value::tuple(std::move(items), item.fields());
    }
    if (item.isNone() || item.getIf<JitFunction>() || (!item.isBool() && item.asInt() == 1))
      return item;
    std::optional<DType> dtype = item.isNumber() ? launcherTypeOf(item) : std::nullopt;
    if (!dtype)
      evaluator.semantics.refuse(
          format("`{0}` is given {1}, so it needs the annotation tl.constexpr", current->name(),
                 reprOf(item)));
    return evaluator.builder.emit(
        evaluator.semantics.literalAs({item, current->node->nameSpan}, *dtype));
  }

  Value bindValue(const Value &value) {
    if (current->isConstexpr)
      return value;
    if (value.isUnknown())
      reject("has a default that cannot be worked out; give it a value");
    if (!value.isNumber() || !launcherTypeOf(value))
      return bindItem(value);
    if (!current->annotatedType && current->specializes && !value.isBool() && value.asInt() == 1)
      return value;
    return bindScalar(current->annotatedType.value_or(*launcherTypeOf(value)), value, true);
  }

  ModuleState &state;
  KernelEvaluator &evaluator;
  mlir::Block &body;
  TypedKernel &result;
  const JitParameter *current = nullptr;
};

} // namespace

void specialize(ModuleState &state, JitFunction &kernel, const Launch &launch,
                const TypingOptions &options, mlir::MLIRContext &context, TypedKernel &result) {
  const syntax::FunctionDef &definition = kernel.definition();
  state.world.checkSyntax(definition);
  if (!llvm::is_contained(ruleSetNames(), options.rules))
    throw Error(rules::badInput, {}, format("there is no rule set `{0}`", options.rules));
  if (options.rules != TypingOptions().rules)
    throw Error(rules::unsupported, {}, format("{0} is not supported yet", options.rules));
  mlir::Location location = locationOf(&context, definition.nameSpan);
  mlir::OwningOpRef<mlir::ModuleOp> module = mlir::ModuleOp::create(location);
  mlir::OpBuilder top = mlir::OpBuilder::atBlockEnd(module->getBody());
  auto op = typed::KernelOp::create(top, location, definition.name, top.getStrArrayAttr({}),
                                    llvm::ArrayRef<int32_t>());
  mlir::Block &body = op.getBodyRegion().emplaceBlock();
  {
    KernelEvaluator evaluator(state.world, context, capabilityOf(options.arch), result);
    evaluator.builder.enter(&body);
    Signature signature(state, evaluator, body, result);
    TypeLog log(result.parameters);
    std::vector<Value> arguments;
    for (const JitParameter &parameter : kernel.parameters) {
      arguments.push_back(signature.bind(parameter, launch));
      log.add(parameter.node->nameSpan, parameter.name(), arguments.back());
    }
    op.setParameterNamesAttr(top.getStrArrayAttr(signature.names));
    op.setDivisibility(signature.divisibility);
    evaluator.emitKernel(kernel, body, arguments);
  }
  checkLoweringLimits(op);
  result.module = std::move(module);
}

} // namespace tilescope::frontend::triton
