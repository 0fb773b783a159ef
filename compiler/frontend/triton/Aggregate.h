#pragma once

// `@triton.aggregate`: a class whose instances hold tiles and constants, and have jit methods.

#include "compiler/frontend/kernel/Bundle.h"
#include "compiler/frontend/python/Classes.h"

namespace tilescope::frontend::triton {

class KernelEvaluator;

class AggregateClass : public Object {
public:
  explicit AggregateClass(Class &type) : type(type) {}

  std::string typeName() const override { return "type"; }
  std::string repr() const override { return type.name; }
  std::optional<bool> hasInstance(const Value &value) const override;
  std::optional<Value> attribute(Evaluator &evaluator, std::string_view name) override {
    return type.attribute(evaluator, name);
  }
  Value call(Evaluator &evaluator, const Arguments &args) override;

  Class &type;
};

class Aggregate : public Bundle {
public:
  /// `values` is a tuple with the class's fields.
  Aggregate(AggregateClass &owner, Value values);

  Bundle &with(World &world, Tiles others) const override;
  std::string typeName() const override;
  llvm::ArrayRef<int64_t> shape() const override { return {}; }
  std::optional<Value> attribute(Evaluator &evaluator, std::string_view name) override;
  /// Calls the method `__name__`.
  Value callSpecial(KernelEvaluator &kernel, std::string_view name, const Operand &argument);

  AggregateClass &owner;
  Value values;
};

void installAggregates(World &world);

} // namespace tilescope::frontend::triton
