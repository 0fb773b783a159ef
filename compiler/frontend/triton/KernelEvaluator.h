#pragma once

// Follows the body of a jit function as Triton 3.6's code generator does. Compile-time values are
// computed as in host code, and run-time values become typed IR.

#include "compiler/frontend/Frontend.h"
#include "compiler/frontend/kernel/Path.h"
#include "compiler/frontend/kernel/TypeLog.h"
#include "compiler/frontend/python/Evaluator.h"
#include "compiler/frontend/triton/Package.h"
#include "compiler/frontend/triton/Semantics.h"

#include "llvm/ADT/MapVector.h"

namespace tilescope::frontend::triton {

class KernelEvaluator : public Evaluator {
public:
  /// Types are listed in `result` as they are found.
  KernelEvaluator(World &world, mlir::MLIRContext &context, int capability, TypedKernel &result);

  Builder builder;
  Semantics semantics;

  /// Emits the kernel's code at the end of `body`, given a value for each parameter. Throws an
  /// `Error`.
  void emitKernel(JitFunction &kernel, mlir::Block &body, llvm::ArrayRef<Value> arguments);
  /// Inlines a call.
  Value callJit(JitFunction &function, const Arguments &args);
  /// Nothing if there is no such attribute.
  std::optional<Value> memberOf(const Operand &object, std::string_view name);
  /// Has the running function's variables that hold `from` hold `to`.
  void rebind(mlir::Value from, mlir::Value to);
  /// For what is checked before the kernel's code is followed.
  void moveTo(const Span &span) { current = span; }

private:
  struct Variable {
    Value value;
    Span assignedAt;
    /// None or a dtype, given by a plain assignment. Run-time control flow does not track it.
    bool isUntracked = false;
    /// Assigned inside the innermost run-time branch or loop.
    bool isFresh = false;
  };
  using Variables = llvm::MapVector<llvm::StringRef, Variable>;

  struct Activation {
    JitFunction &function;
    Path *path;
    Variables variables;
    /// The first value returned, whose type every other must have.
    std::optional<Operand> returned;
    /// The header of the innermost run-time loop that is being followed.
    std::optional<Span> loop;
    bool isKernel = false;
  };

  /// What a loop carries, and the blocks that take it.
  struct Carried {
    std::vector<llvm::StringRef> names;
    Tiles inits;
  };

  // KernelExpressions.cpp
  Value evaluate(const syntax::Expr &expr) override;
  Value evaluateNode(const syntax::Expr &expr);
  Operand operandOf(const syntax::Expr &expr) { return {evaluate(expr), expr.span}; }
  Value readName(std::string_view name);
  Value readAttribute(const syntax::Attribute &node);
  Value applyBinary(syntax::BinaryOperator op, const Operand &left, const Operand &right);
  Value applyCompare(const syntax::Compare &node);
  Value applyBoolOp(const syntax::BoolOp &node);
  Value applySubscript(const syntax::Subscript &node);
  Value applyCall(const syntax::Call &node);
  Value callHostCode(const Value &callee, const Arguments &args);
  Value buildTuple(syntax::Nodes<syntax::Expr> elements);
  Value buildComprehension(const syntax::ListComp &node);

  // KernelStatements.cpp
  Value runFunction(JitFunction &function, llvm::ArrayRef<Operand> arguments, bool isKernel);
  void run(syntax::Block block);
  void run(const syntax::Stmt &stmt);
  void runAnnAssign(const syntax::AnnAssign &node);
  void runReturn(const syntax::Return &node);
  /// Numbers become run-time values, as they do when assigned or returned.
  Value materialize(const Operand &operand, bool allowsTypes);
  void store(const syntax::Expr &target, const Value &value);
  void define(std::string_view name, const Span &span, Variable variable);

  // KernelControlFlow.cpp
  bool isTrueNow(const Value &condition);
  mlir::Value runTimeCondition(const Operand &condition);
  [[noreturn]] void refuseReturnInLoop() const;
  void runIf(const syntax::If &node);
  Value applyIfExp(const syntax::IfExp &node);
  std::vector<llvm::StringRef> findMerged(const Variables &before, const Variables &ifTrue,
                                          const Variables &ifFalse);
  void runFor(const syntax::For &node);
  void unroll(const syntax::For &node, llvm::ArrayRef<Operand> bounds);
  void runCountedLoop(const syntax::For &node, llvm::ArrayRef<Operand> bounds,
                      const Value &numStages);
  void runWhile(const syntax::While &node);
  Carried findCarried(syntax::Block body, llvm::StringRef counter);
  void runLoopBody(syntax::Block body);
  /// Enters a new block that takes the carried values, and binds their variables to them.
  mlir::Block *enterLoopBlock(const Carried &carried);
  void leaveLoop(Variables before, const Carried &carried, const Tiles &results);
  Tiles tilesOf(const Variables &variables, llvm::ArrayRef<llvm::StringRef> names) const;
  void setTiles(llvm::ArrayRef<llvm::StringRef> names, llvm::ArrayRef<mlir::Value> tiles);

  TypeLog variableLog;
  TypeLog expressionLog;
  Activation *active = nullptr;
  /// A loop's body is being followed only to see what it assigns.
  bool isRehearsing = false;
};

} // namespace tilescope::frontend::triton
