#pragma once

// One forward pass over a kernel's body, which gives each value a Triton type and emits typed IR.

#include "compiler/frontend/java/Emitter.h"

#include "llvm/ADT/StringSet.h"

namespace tilescope::frontend::java {

class Translator {
public:
  /// `ownMethods` are the names of the file's methods, which hide the API's.
  Translator(Emitter &emitter, const Fields &fields, const llvm::StringSet<> &ownMethods)
      : emitter(emitter), fields(fields), ownMethods(ownMethods) {}

  void declare(const Node &variable, Value value);
  void translateBody(const Node &block);

private:
  struct Variable {
    Value value;
    Span declaration;
    bool isAssignable = true;
  };

  // Statements.cpp
  void translate(const Node &statement);
  void translateLocal(const Node &local);
  void translateLoop(const Node &loop);
  mlir::Value loopLimit(const Node &expr, const std::string &counter);
  mlir::Value loopStep(const Node &update, const std::string &counter);
  void requireAssignable(std::string_view javaType, const Value &value) const;
  Value assign(const Node &target, Value value);

  // Expressions.cpp
  Value evaluate(const Node &expr);
  Value evaluateNode(const Node &expr);
  Value read(const Node &reference);
  Value evaluateOperator(std::string_view op, const Value &a, const Value &b);
  Value evaluateUpdate(const Node &expr);
  Value evaluateCall(const Node &call);
  Value callMath(const std::string &name, llvm::ArrayRef<Value> args);
  [[noreturn]] static void refuseConstruct(const Node &node);

  Emitter &emitter;
  const Fields &fields;
  const llvm::StringSet<> &ownMethods;
  llvm::StringMap<Variable> variables;
  bool isInLoop = false;
};

} // namespace tilescope::frontend::java
