#pragma once

// The `triton` package as host code sees it.

#include "compiler/frontend/python/World.h"
#include "compiler/frontend/triton/Rules.h"
#include "compiler/support/DType.h"

namespace tilescope::frontend::triton {

class Package;

/// `tl.constexpr(value)`. A kernel may read a global only if it is wrapped in this.
class Constexpr : public Object {
public:
  explicit Constexpr(Value value) : value(std::move(value)) {}

  std::string typeName() const override { return "constexpr"; }
  std::string repr() const override { return "constexpr[" + strOf(value) + "]"; }
  std::optional<bool> truth() const override { return truthOf(value); }
  std::optional<bool> equals(const Value &other) const override;
  bool isData() const override { return true; }
  std::optional<Value> attribute(Evaluator &, std::string_view name) override;
  Value index(Evaluator &evaluator, const Value &key) override;
  std::optional<Value> binary(Evaluator &evaluator, syntax::BinaryOperator op, const Value &other,
                              bool isRight) override;
  std::optional<Value> compare(Evaluator &evaluator, syntax::CompareOperator op,
                               const Value &other) override;
  Value unary(Evaluator &evaluator, syntax::UnaryOperator op) override;

  Value value;
};

/// What a `Constexpr` holds, in tuples too; any other value as it is.
Value unwrap(const Value &value);

/// `tl.float16`, and back. The second gives nothing for any other value, pointer types included.
Value dtypeValue(World &world, DType dtype);
std::optional<DType> dtypeOf(const Value &value);

struct JitParameter {
  const syntax::Parameter *node = nullptr;
  bool isConstexpr = false;
  /// From an annotation such as `tl.int64` or `"*fp16"`.
  std::optional<DType> annotatedType;
  bool isAnnotatedPointer = false;
  /// Annotated as `tl.const`: a pointer that cannot be written through.
  bool isReadOnly = false;
  /// `do_not_specialize` and `do_not_specialize_on_alignment` clear these.
  bool specializes = true;
  bool specializesAlignment = true;
  std::optional<Value> defaultValue;

  std::string_view name() const { return node->name; }
};

/// What `@triton.jit` makes.
class JitFunction : public Object {
public:
  JitFunction(Package &package, Function &function) : package(package), function(function) {}

  std::string typeName() const override { return "JITFunction"; }
  bool isKernel() const override { return true; }
  std::string repr() const override { return std::string(function.name); }
  std::optional<Value> attribute(Evaluator &evaluator, std::string_view name) override;
  Value index(Evaluator &evaluator, const Value &grid) override;

  const syntax::FunctionDef &definition() const { return *function.definition; }

  Package &package;
  Function &function;
  std::vector<JitParameter> parameters;
  /// The decorator's `debug` and `noinline`, and whether it is Gluon's.
  bool isDebug = false;
  bool isNoinline = false;
  bool isGluon = false;
  /// What `autotune` and `heuristics` made of it, innermost first. Their models fill this.
  std::vector<Object *> wrappers;
};

/// Installs `triton` and `triton.language` in a world. The models of host code add `autotune`,
/// `heuristics`, `Config` and `testing` to `world.module("triton")`.
class Package {
public:
  /// `release` decides what host code finds when it probes for a version or a name.
  explicit Package(World &world, Release release = defaultRelease);
  Package(const Package &) = delete;
  Package &operator=(const Package &) = delete;

  /// Every jit function of the user's, in the order made. A `def` that runs twice makes two.
  std::vector<JitFunction *> functions;
  /// Gives `kernel[grid]` and `kernel.name` for a name such as `run` or `warmup`; unknown if unset.
  std::function<Value(Evaluator &, JitFunction &, const Value &grid)> onIndex;
  std::function<Value(Evaluator &, JitFunction &, std::string_view name)> onAttribute;
};

} // namespace tilescope::frontend::triton
