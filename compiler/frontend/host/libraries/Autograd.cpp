#include "compiler/frontend/host/libraries/Autograd.h"

namespace tilescope::frontend::host {

Autograd::Autograd(ArrayLibrary &torch)
    : torch(torch), functionClass(openClass(torch.world, "Function")),
      contextClass(openClass(torch.world, "FunctionCtx")) {
  World &world = torch.world;
  Value body = world.function("apply", [this](Evaluator &evaluator, const Arguments &args) {
    auto *function = args[0].getIf<Class>();
    return function ? apply(evaluator, *function, afterFirst(args)) : Value();
  });
  functionClass.members["apply"] = world.make<Descriptor>(Descriptor::Binding::ClassMethod, body);
  defineMethod(world, contextClass, "save_for_backward", [](Evaluator &, const Arguments &args) {
    std::vector<Value> saved;
    for (size_t i = 1; i < args.size(); ++i)
      saved.push_back(args[i]);
    if (auto *context = args[0].getIf<Instance>())
      context->attributes["saved_tensors"] =
          args.isPartial ? Value() : Value::tuple(std::move(saved));
    return Value::none();
  });
  for (const char *name : {"torch.autograd", "torch.autograd.function"})
    world.module(name).set("Function", functionClass);
}

Value Autograd::apply(Evaluator &evaluator, Class &function, const Arguments &args) {
  Value context = torch.world.make<Instance>(contextClass);
  Value forward = evaluator.attribute(function, "forward");
  Value result;
  if (function.find("setup_context")) {
    result = evaluator.call(forward, args);
    std::vector<Value> inputs;
    for (const Operand &operand : args.positional)
      inputs.push_back(operand.value);
    evaluator.call(evaluator.attribute(function, "setup_context"),
                   {context, Value::tuple(std::move(inputs)), result});
  } else {
    result = BoundCall(forward, {context}).call(evaluator, args);
  }
  constexpr size_t maxWaiting = 32;
  if (waiting.size() < maxWaiting)
    waiting.push_back({&function, context, result});
  return result;
}

void Autograd::runBackwardPasses(Evaluator &evaluator) {
  for (const Application &application : std::exchange(waiting, {})) {
    const Value &result = application.result;
    Arguments args{application.context};
    for (const Value &output : result.isTuple() ? result.items() : llvm::ArrayRef(result)) {
      auto *tensor = output.getIf<Tensor>();
      args.add(tensor ? Value(torch.make(tensor->dtype, tensor->rowMajorLayout())) : Value());
    }
    evaluator.attempt([&] {
      return evaluator.call(evaluator.attribute(*application.function, "backward"), args);
    });
  }
}

} // namespace tilescope::frontend::host
