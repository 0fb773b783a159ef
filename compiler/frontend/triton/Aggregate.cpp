#include "compiler/frontend/triton/Aggregate.h"

#include "compiler/frontend/triton/Builtin.h"

namespace tilescope::frontend::triton {
namespace {

Value makeClass(Evaluator &evaluator, const Arguments &args) {
  auto *type = args[0].getIf<Class>();
  return type ? Value(evaluator.world.make<AggregateClass>(*type)) : Value();
}

Value replaceFields(Evaluator &evaluator, const Arguments &args) {
  auto *aggregate = args[0].getIf<Aggregate>();
  if (!aggregate)
    return evaluator.fail("TypeError", "aggregate_replace() takes an aggregate");
  Arguments fields;
  fields.keywords = args.keywords;
  for (auto [field, value] : llvm::zip(aggregate->values.fields(), aggregate->values.items()))
    if (!args.keyword(field))
      fields.add(field, value);
  return aggregate->owner.call(evaluator, fields);
}

} // namespace

std::optional<bool> AggregateClass::hasInstance(const Value &value) const {
  auto *aggregate = value.getIf<Aggregate>();
  return aggregate && &aggregate->owner == this;
}

Value AggregateClass::call(Evaluator &evaluator, const Arguments &args) {
  Instance &instance = evaluator.world.make<Instance>(type);
  if (const Value *initializer = type.find("__init__")) {
    if (initializer->getIf<JitFunction>())
      return evaluator.fail("RuntimeError", "an aggregate's `__init__` cannot have @triton.jit");
    evaluator.world.make<BoundCall>(*initializer, Arguments{instance}).call(evaluator, args);
  } else if (args.size() > type.fields.size()) {
    return evaluator.fail("TypeError", format("`{0}` is given too many arguments", type.name));
  } else {
    for (auto [field, argument] : llvm::zip(type.fields, args.positional))
      instance.attributes[field] = argument.value;
    for (const auto &[field, argument] : args.keywords)
      instance.attributes[field] = argument.value;
  }
  for (const auto &attribute : instance.attributes)
    if (!llvm::is_contained(type.fields, attribute.first()))
      return evaluator.fail("AttributeError",
                            format("`{0}` has no field `{1}`", type.name, attribute.first()));
  std::vector<Value> values;
  for (const std::string &field : type.fields) {
    if (!instance.attributes.contains(field) && !type.find(field))
      return evaluator.fail("AttributeError",
                            format("the field `{0}` of `{1}` gets no value", field, type.name));
    values.push_back(unwrap(evaluator.attribute(instance, field)));
  }
  Value fields = Value::tuple(std::move(values), type.fields);
  return holdsUnknown(fields) ? Value() : Value(evaluator.world.make<Aggregate>(*this, fields));
}

Aggregate::Aggregate(AggregateClass &owner, Value values)
    : owner(owner), values(std::move(values)) {
  tiles = tilesIn(this->values);
}

Bundle &Aggregate::with(World &world, Tiles others) const {
  llvm::ArrayRef<mlir::Value> rest = others;
  return world.make<Aggregate>(owner, withTiles(world, values, rest));
}

std::string Aggregate::typeName() const {
  return owner.type.name + (tiles.empty() ? reprOf(values) : describe(values));
}

std::optional<Value> Aggregate::attribute(Evaluator &evaluator, std::string_view name) {
  for (auto [field, value] : llvm::zip(values.fields(), values.items()))
    if (field == name)
      return value;
  const Value *member = owner.type.find(name);
  if (!member)
    return std::nullopt;
  auto *descriptor = member->getIf<Descriptor>();
  if (descriptor && descriptor->binding == Descriptor::Binding::Property)
    return Evaluator(evaluator.world, Evaluator::Errors::Strict)
        .call(descriptor->function, {*this});
  if (descriptor || !member->object() || member->object()->isData())
    return owner.attribute(evaluator, name);
  return evaluator.world.make<BoundCall>(*member, Arguments{*this});
}

Value Aggregate::callSpecial(KernelEvaluator &kernel, std::string_view name,
                             const Operand &argument) {
  std::optional<Value> method = attribute(kernel, format("__{0}__", name));
  if (!method)
    kernel.semantics.refuse(format("`{0}` has no method `__{1}__`", owner.type.name, name));
  Arguments args;
  args.span = kernel.here();
  args.positional.push_back(argument);
  return kernel.callAny(*method, std::move(args));
}

void installAggregates(World &world) {
  Module &core = world.module("triton.language.core");
  core.define("_aggregate", makeClass);
  core.define("aggregate_replace", replaceFields);
  world.module("triton").define("aggregate", makeClass);
}

} // namespace tilescope::frontend::triton
