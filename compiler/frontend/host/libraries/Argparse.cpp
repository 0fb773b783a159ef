// `argparse`, for a program that is started with no arguments.

#include "compiler/frontend/host/libraries/Libraries.h"

namespace tilescope::frontend::host {
namespace {

Value option(const Arguments &args, std::string_view name) {
  return args.get(SIZE_MAX, name, Value::none());
}

/// The attribute that an argument sets: from its first long flag, or else its first name.
std::string destinationOf(const Arguments &args) {
  if (Value given = option(args, "dest"); given.isStr())
    return given.str();
  const auto isLong = [](const Operand &flag) { return flag.value.str().starts_with("--"); };
  auto flag = llvm::find_if(args.positional, isLong);
  std::string name = llvm::StringRef((flag == args.positional.end() ? args[0] : flag->value).str())
                         .ltrim('-')
                         .str();
  std::ranges::replace(name, '-', '_');
  return name;
}

Value defaultOf(Evaluator &evaluator, const Arguments &args) {
  if (const Value *given = args.keyword("default")) {
    Value type = option(args, "type");
    return given->isStr() && !type.isNone() ? evaluator.call(type, {*given}) : *given;
  }
  std::string action = option(args, "action").str();
  if (action == "store_true" || action == "store_false")
    return action == "store_false";
  bool isRequired = args[0].str().starts_with('-') ? truthOf(option(args, "required")) != false
                                                   : option(args, "nargs").str() != "?";
  if (!isRequired)
    return Value::none();
  // The user must pass one, and any of the choices will do.
  return args.keyword("choices") ? evaluator.index(option(args, "choices"), 0) : Value();
}

/// Stands for its groups and subparsers too, since they all fill one namespace.
class ArgumentParser : public Object {
public:
  std::string typeName() const override { return "ArgumentParser"; }

  std::optional<Value> attribute(Evaluator &outer, std::string_view name) override {
    World &world = outer.world;
    if (name == "add_argument")
      return world.function("add_argument", [this](Evaluator &evaluator, const Arguments &args) {
        defaults.try_emplace(destinationOf(args), defaultOf(evaluator, args));
        return Value();
      });
    if (name == "set_defaults")
      return world.function("set_defaults", [this](Evaluator &, const Arguments &args) {
        for (const auto &[key, operand] : args.keywords)
          defaults[key] = operand.value;
        return Value::none();
      });
    if (name.starts_with("add_"))
      return returning(world, *this);
    if (!name.starts_with("parse_"))
      return Value();
    return world.function("parse_args", [this, keepsRest = name.starts_with("parse_known")](
                                            Evaluator &evaluator, const Arguments &args) {
      Instance &parsed = record(evaluator.world, "Namespace", {});
      // A command line that the program spells out could set any of them.
      if (truthOf(args.get(0, "args", Value::none())) != true)
        parsed.attributes = defaults;
      return keepsRest ? Value::tuple({parsed, evaluator.world.list({})}) : Value(parsed);
    });
  }

private:
  llvm::StringMap<Value> defaults;
};

} // namespace

void installArgparse(World &world) {
  Module &module = world.module("argparse");
  module.define("ArgumentParser", [](Evaluator &evaluator, const Arguments &) -> Value {
    return evaluator.world.make<ArgumentParser>();
  });
  module.define("Namespace", [](Evaluator &evaluator, const Arguments &args) -> Value {
    Instance &made = record(evaluator.world, "Namespace", {});
    for (const auto &[key, operand] : args.keywords)
      made.attributes[key] = operand.value;
    return made;
  });
}

} // namespace tilescope::frontend::host
