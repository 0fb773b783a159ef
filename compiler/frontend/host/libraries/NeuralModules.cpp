// `torch.nn`: modules of the user's own, and the layers that most often stand beside them.

#include "compiler/frontend/host/libraries/Libraries.h"

namespace tilescope::frontend::host {
namespace {

/// Marks an array that `module.half()` and its like convert.
constexpr const char *isRegistered = "<registered>";

Value registered(const Value &value) {
  if (auto *tensor = value.getIf<Tensor>())
    tensor->attributes[isRegistered] = true;
  return value;
}

void collectArrays(const Value &value, llvm::SetVector<Object *> &seen,
                   std::vector<Value> &arrays) {
  constexpr size_t maxObjects = 1000;
  if (!value.object() || seen.size() > maxObjects || !seen.insert(value.object()))
    return;
  if (auto *tensor = value.getIf<Tensor>(); tensor && tensor->attributes.contains(isRegistered))
    arrays.push_back(value);
  else if (auto *module = value.getIf<Instance>())
    for (const auto &attribute : module->attributes)
      collectArrays(attribute.second, seen, arrays);
  else if (auto *list = value.getIf<List>())
    for (const Value &item : list->values)
      collectArrays(item, seen, arrays);
}

std::vector<Value> arraysOf(Evaluator &evaluator, const Value &module) {
  llvm::SetVector<Object *> seen;
  std::vector<Value> arrays;
  collectArrays(module, seen, arrays);
  evaluator.spend(seen.size());
  return arrays;
}

Value callMethod(Evaluator &evaluator, const Value &self, std::string_view name,
                 const Arguments &args) {
  return evaluator.call(evaluator.attribute(self, name), args);
}

Class &makeModuleClass(World &world) {
  Class &type = openClass(world, "Module");
  defineMethod(world, type, "__call__", [](Evaluator &evaluator, const Arguments &args) {
    return callMethod(evaluator, args[0], "forward", afterFirst(args));
  });
  for (const char *name : {"cuda", "cpu", "eval", "train", "requires_grad_"})
    defineMethod(world, type, name, firstArgument);
  for (const char *name : {"to", "type", "half", "bfloat16", "float", "double"})
    defineMethod(world, type, name, [name](Evaluator &evaluator, const Arguments &args) {
      for (const Value &array : arraysOf(evaluator, args[0]))
        if (auto *tensor = array.getIf<Tensor>(); isFloat(tensor->dtype.value_or(DType::Fp32)))
          tensor->setAttribute(evaluator, "data",
                               callMethod(evaluator, array, name, afterFirst(args)));
      return args[0];
    });
  for (const char *name : {"register_buffer", "register_parameter", "add_module"})
    defineMethod(world, type, name, [](Evaluator &evaluator, const Arguments &args) {
      if (Object *self = args[0].object())
        self->setAttribute(evaluator, args.get(1, "name").str(),
                           registered(args.get(2, "tensor", args.get(2, "param"))));
      return Value::none();
    });
  defineMethod(world, type, "parameters", [](Evaluator &evaluator, const Arguments &args) {
    return evaluator.world.list(arraysOf(evaluator, args[0]));
  });
  return type;
}

/// Builds the classes of the layers.
struct Layers {
  ArrayLibrary &torch;
  Class &base;

  /// `initialise` stores the attributes of a new layer; `forward` takes it and its input.
  using Initialiser = std::function<void(Evaluator &, Instance &, const Arguments &)>;
  Class &make(std::string_view name, const Initialiser &initialise, Native forward) const {
    Class &type = torch.world.make<Class>(std::string(name));
    type.inherit(base);
    defineMethod(torch.world, type, "__init__",
                 [initialise](Evaluator &evaluator, const Arguments &args) {
                   if (auto *self = args[0].getIf<Instance>(); self && initialise)
                     initialise(evaluator, *self, afterFirst(args));
                   return Value::none();
                 });
    defineMethod(torch.world, type, "forward", std::move(forward));
    return type;
  }

  Value parameter(Evaluator &evaluator, const Arguments &args, const Value &shape,
                  const Contents &contents) const {
    ArrayCall call{evaluator, torch, {}, args};
    return registered(
        torch.make(call.dtype(torch.defaultFloat), readSizes(evaluator, shape), contents));
  }

  static Value keepsShape(Evaluator &evaluator, const Arguments &args) {
    return callMethod(evaluator, args[1], "layer_norm", {});
  }

  Class &linear() const {
    auto initialise = [*this](Evaluator &evaluator, Instance &self, const Arguments &args) {
      Value inputs = self.attributes["in_features"] = args.get(0, "in_features");
      Value outputs = self.attributes["out_features"] = args.get(1, "out_features");
      Contents small =
          Contents::random(Fill::Kind::Randn,
                           1 / std::sqrt(3 * std::max(inputs.asDouble().value_or(1), 1.0)))
              .loosened();
      self.attributes["weight"] =
          parameter(evaluator, args, Value::tuple({outputs, inputs}), small);
      self.attributes["bias"] = truthOf(args.get(2, "bias", true)) == false
                                    ? Value::none()
                                    : parameter(evaluator, args, outputs, small);
    };
    return make("Linear", initialise, [](Evaluator &evaluator, const Arguments &args) {
      return callMethod(evaluator, args[1], "linear", {evaluator.attribute(args[0], "weight")});
    });
  }

  Class &norm(std::string_view name) const {
    auto initialise = [*this, hasBias = name == "LayerNorm"](Evaluator &evaluator, Instance &self,
                                                             const Arguments &args) {
      Value shape = args.get(0, "normalized_shape");
      bool isAffine = truthOf(args.get(2, "elementwise_affine", true)) != false;
      auto constant = [&](bool exists, double value) {
        return exists ? parameter(evaluator, args, shape, Contents::constant(value))
                      : Value::none();
      };
      self.attributes["normalized_shape"] = shape.isInteger() ? Value::tuple({shape}) : shape;
      self.attributes["eps"] = args.get(1, "eps", hasBias ? Value(1e-5) : Value::none());
      self.attributes["weight"] = constant(isAffine, 1);
      self.attributes["bias"] =
          constant(isAffine && hasBias && truthOf(args.get(3, "bias", true)) != false, 0);
    };
    return make(name, initialise, keepsShape);
  }

  Class &embedding() const {
    auto initialise = [*this](Evaluator &evaluator, Instance &self, const Arguments &args) {
      Value shape = Value::tuple({args.get(0, "num_embeddings"), args.get(1, "embedding_dim")});
      self.attributes["weight"] =
          parameter(evaluator, args, shape, Contents::random(Fill::Kind::Randn));
    };
    return make("Embedding", initialise, [](Evaluator &evaluator, const Arguments &args) {
      return evaluator.index(evaluator.attribute(args[0], "weight"), args[1]);
    });
  }

  Class &sequential() const {
    auto initialise = [](Evaluator &evaluator, Instance &self, const Arguments &args) {
      List &layers = evaluator.world.make<List>();
      for (const Operand &layer : args.positional)
        layers.add(layer.value);
      self.attributes["<layers>"] = layers;
    };
    return make("Sequential", initialise, [](Evaluator &evaluator, const Arguments &args) {
      Value x = args[1];
      for (const Value &layer :
           evaluator.items(evaluator.attribute(args[0], "<layers>")).value_or(std::vector<Value>()))
        x = evaluator.call(layer, {x});
      return x;
    });
  }

  std::optional<Value> operator()(Evaluator &, std::string_view name) const {
    if (name == "Linear")
      return linear();
    if (name == "LayerNorm" || name == "RMSNorm")
      return norm(name);
    if (name == "Embedding")
      return embedding();
    if (name == "Sequential")
      return sequential();
    if (llvm::is_contained({"Identity", "Dropout", "ReLU", "LeakyReLU", "GELU", "SiLU", "Tanh",
                            "Sigmoid", "Softmax"},
                           name))
      return make(name, nullptr, keepsShape);
    return std::nullopt;
  }
};

/// `nn.init.xavier_uniform_(weight)` and its like.
std::optional<Value> initialiser(Evaluator &outer, std::string_view name) {
  if (!name.ends_with('_') || name.starts_with('_'))
    return std::nullopt;
  return outer.world.function(
      std::string(name), [name = std::string(name)](Evaluator &evaluator, const Arguments &args) {
        if (name == "zeros_" || name == "ones_" || name == "constant_")
          return callMethod(evaluator, args[0], "fill_",
                            {name == "constant_" ? args.get(1, "val") : Value(name == "ones_")});
        return callMethod(evaluator, args[0], name, afterFirst(args));
      });
}

} // namespace

void installNeuralModules(ArrayLibrary &torch) {
  World &world = torch.world;
  Module &nn = world.module("torch.nn");
  Class &base = makeModuleClass(world);
  nn.set("Module", base);
  nn.lazyMember = Layers{torch, base};
  for (Module *home : {&nn, &world.module("torch.nn.parameter")})
    home->define("Parameter", [](Evaluator &, const Arguments &args) {
      return registered(args.get(0, "data"));
    });
  for (const char *name : {"ModuleList", "ParameterList"})
    nn.set(name, world.builtins().members.lookup("list"));
  world.module("torch.nn.init").lazyMember = initialiser;
}

} // namespace tilescope::frontend::host
