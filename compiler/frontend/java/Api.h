#pragma once

// The methods of the class `Triton`: what each takes, its type rule and its typed IR.

#include "compiler/frontend/java/Emitter.h"

namespace tilescope::frontend::java {

struct ApiCall {
  Emitter &emitter;
  std::string_view name;
  llvm::ArrayRef<Value> args;
};

struct ApiMethod {
  std::string_view name;
  /// A letter for each parameter. `n`: a Number, `t`: a Tensor that holds a tensor, `s`: a
  /// TensorType. Constants are `i`: int, `f`: float, `c`: class, `k`: CompareKind. A last `?` makes
  /// the parameter before it optional, and `*` repeats it.
  std::string_view parameters;
  Value (*body)(const ApiCall &);
  /// The same in Triton's Python, for guessing. `$1` is the first argument, `$+` all the others.
  std::string_view python;

  /// 0 if it takes no argument there.
  char parameterAt(size_t position) const;
  bool needsConstant(size_t position) const;
};

/// Null if there is none.
const ApiMethod *findApiMethod(std::string_view name);

/// Checks the arguments against the method's parameters, and emits it.
Value callApi(Emitter &emitter, const ApiMethod &method, llvm::ArrayRef<Value> args);

/// `add`, `sub`, `mul`, `div`, `mod`, `and`, `min` or `max`, on values of one element type.
mlir::Value arithmetic(Emitter &emitter, std::string_view name, const Value &a, const Value &b);

} // namespace tilescope::frontend::java
