// Calls of jit functions, assignments and returns.

#include "compiler/frontend/kernel/Bundle.h"
#include "compiler/frontend/triton/Builtin.h"
#include "compiler/frontend/triton/Library.h"
#include "compiler/frontend/triton/Types.h"

#include "llvm/Support/SaveAndRestore.h"

namespace tilescope::frontend::triton {
namespace {

using syntax::Kind;

constexpr int64_t stepsPerKernel = 1'000'000;

/// Rethrows the exception being handled as an `Error`, after `amend` has seen its diagnostic.
[[noreturn]] void rethrowAmended(llvm::function_ref<void(Diagnostic &)> amend) {
  Diagnostic diagnostic;
  try {
    throw;
  } catch (const Error &error) {
    diagnostic = error.diagnostic;
  } catch (const PythonError &error) {
    diagnostic = {Severity::Error, rules::refused, error.span, error.message};
  }
  amend(diagnostic);
  throw Error(std::move(diagnostic));
}

/// The first line of a statement that has a body.
Span headerOf(const syntax::Stmt &stmt) {
  Span span = stmt.span;
  if (const auto *branch = stmt.getIf<syntax::If>())
    span.end = branch->test->span.end;
  else if (const auto *counted = stmt.getIf<syntax::For>())
    span.end = counted->iter->span.end;
  else if (const auto *loop = stmt.getIf<syntax::While>())
    span.end = loop->test->span.end;
  return span;
}

} // namespace

KernelEvaluator::KernelEvaluator(World &world, mlir::MLIRContext &context, int capability,
                                 TypedKernel &result)
    : Evaluator(world, Errors::Strict), builder(context, current),
      semantics(builder, current, capability), variableLog(result.variables),
      expressionLog(result.expressions) {
  stepsLeft = stepsPerKernel;
}

void KernelEvaluator::emitKernel(JitFunction &kernel, mlir::Block &body,
                                 llvm::ArrayRef<Value> arguments) {
  current = kernel.definition().nameSpan;
  std::vector<Operand> operands;
  for (auto [parameter, value] : llvm::zip(kernel.parameters, arguments))
    operands.push_back({value, parameter.node->nameSpan});
  builder.enter(&body);
  try {
    runFunction(kernel, operands, true);
  } catch (const OutOfSteps &) {
    semantics.unsupported("this kernel unrolls or recurses too far to be followed");
  } catch (...) {
    rethrowAmended([](Diagnostic &) {});
  }
  builder.create<typed::YieldOp>(mlir::ValueRange());
}

Value KernelEvaluator::callJit(JitFunction &function, const Arguments &args) {
  std::vector<Operand> operands = bindArguments(function.function, args);
  bool isLibrary = isLibraryFunction(function);
  bool isUsersCall = !builder.isInLibrary();
  Builder::InCall inCall(builder, args, isLibrary);
  try {
    return runFunction(function, operands, false);
  } catch (...) {
    rethrowAmended([&](Diagnostic &diagnostic) {
      constexpr size_t maxNotes = 16;
      if (!isLibrary && diagnostic.notes.size() < maxNotes)
        diagnostic.notes.push_back(
            {args.span, format("in this call of `{0}`", function.function.name)});
      if (isLibrary && isUsersCall) {
        diagnostic.span = args.span;
        diagnostic.message = format("in `tl.{0}`: {1}", function.function.name, diagnostic.message);
      }
    });
  }
}

Value KernelEvaluator::runFunction(JitFunction &function, llvm::ArrayRef<Operand> arguments,
                                   bool isKernel) {
  world.checkSyntax(function.definition());
  Path path(builder, builder.block());
  Activation activation{function, &path};
  activation.isKernel = isKernel;
  for (auto [parameter, argument] : llvm::zip(function.parameters, arguments)) {
    const syntax::Parameter &node = *parameter.node;
    llvm::SaveAndRestore at(current, node.span);
    if (node.passing != syntax::Parameter::Passing::Ordinary)
      semantics.refuse("a jit function takes only ordinary parameters, with no `*` or `/`");
    if (!parameter.isConstexpr && parameter.defaultValue && parameter.defaultValue->isStr())
      semantics.refuse(format(
          "`{0}` has a string as its default, so it needs the annotation tl.constexpr", node.name));
    activation.variables[node.name] = {unwrap(argument.value), node.nameSpan};
    if (!isKernel && !builder.isInLibrary())
      variableLog.add(node.nameSpan, node.name, unwrap(argument.value));
  }
  llvm::SaveAndRestore entered(active, &activation);
  run(function.definition().body);

  Value model = activation.returned && !isKernel ? activation.returned->value : Value::none();
  // What falls off the end of a function that returns values is not defined.
  Tiles zeros;
  if (!path.hasReturned())
    for (mlir::Value tile : tilesIn(model))
      zeros.push_back(builder.zeros(tile.getType()));
  path.finish(zeros);
  Tiles results = path.leave();
  llvm::ArrayRef<mlir::Value> rest = results;
  return withTiles(world, model, rest);
}

Value KernelEvaluator::materialize(const Operand &operand, bool allowsTypes) {
  const Value &value = operand.value;
  if (value.isTuple()) {
    std::vector<Value> items;
    for (const Value &item : value.items())
      items.push_back(materialize({item, operand.span}, allowsTypes));
    return Value::tuple(std::move(items), value.fields());
  }
  if (value.isTile() || value.getIf<Bundle>() ||
      (allowsTypes && (value.isNone() || value.getIf<TypeObject>())))
    return value;
  if (!value.isNumber())
    semantics.refuse(
        allowsTypes
            ? format("{0} can be assigned only with the annotation tl.constexpr", describe(value))
            : format("a jit function returns numbers and tiles, not {0}", describe(value)));
  return builder.emit(semantics.termOf(operand));
}

void KernelEvaluator::define(std::string_view name, const Span &span, Variable variable) {
  for (mlir::Value tile : variable.value.getIf<Bundle>() ? Tiles() : tilesIn(variable.value))
    builder.name(tile, name);
  if (!builder.isInLibrary())
    variableLog.add(span, name, variable.value);
  active->variables[name] = std::move(variable);
}

void KernelEvaluator::rebind(mlir::Value from, mlir::Value to) {
  for (auto &[name, variable] : active->variables)
    if (variable.value.tile() == from)
      variable.value = to;
}

void KernelEvaluator::store(const syntax::Expr &target, const Value &value) {
  if (const auto *name = target.getIf<syntax::Name>()) {
    bool isUntracked = value.isNone() || value.getIf<TypeObject>();
    return define(name->id, name->span, {value, name->span, isUntracked, true});
  }
  const auto *tuple = target.getIf<syntax::Tuple>();
  if (!tuple)
    semantics.refuse(
        "a kernel can assign only to names; tiles and tuples cannot be changed in place");
  // Triton ignores values that are left over.
  if (value.items().size() < tuple->elements.size())
    semantics.refuse(
        format("{0} cannot be unpacked into {1} names", describe(value), tuple->elements.size()));
  for (auto [element, item] : llvm::zip(tuple->elements, value.items()))
    store(*element, item);
}

void KernelEvaluator::runAnnAssign(const syntax::AnnAssign &node) {
  auto *annotation = evaluate(*node.annotation).getIf<Builtin>();
  Operand operand = node.value ? operandOf(*node.value) : Operand{Value::none(), node.span};
  const auto *name = node.target->getIf<syntax::Name>();
  if (!name || !annotation || annotation->name != "constexpr")
    return store(*node.target, materialize(operand, true));
  if (auto *earlier = active->variables.find(name->id); earlier != active->variables.end())
    semantics.refuse(
        format("`{0}` is defined already, and a tl.constexpr cannot be assigned again", name->id),
        {{earlier->second.assignedAt, "it is defined here"}});
  define(name->id, name->span, {operand.value, name->span});
}

void KernelEvaluator::runReturn(const syntax::Return &node) {
  if (active->loop) {
    current = *active->loop;
    refuseReturnInLoop();
  }
  Value value = node.value ? evaluate(*node.value) : Value::none();
  // A call that returns nothing may be returned, and the constant None may not.
  if (node.value && !(value.isNone() && node.value->is<syntax::Call>()))
    value = materialize({value, node.value->span}, false);
  if (active->returned && !haveSameType(active->returned->value, value))
    semantics.refuse(format("this returns {0}, and an earlier `return` gives {1}", describe(value),
                            describe(active->returned->value)),
                     {{active->returned->span, "the earlier `return` is here"}});
  if (!active->returned)
    active->returned = {value, node.span};
  active->path->finish(active->isKernel ? Tiles() : tilesIn(value));
}

void KernelEvaluator::run(syntax::Block block) {
  for (const syntax::Stmt *stmt : block) {
    run(*stmt);
    if (stmt->is<syntax::Return>())
      break;
  }
}

void KernelEvaluator::run(const syntax::Stmt &stmt) {
  Visit visit(*this, stmt);
  current = headerOf(stmt);
  switch (stmt.kind) {
  case Kind::Pass: return;
  case Kind::ExprStmt: {
    const syntax::Expr &expr = *stmt.as<syntax::ExprStmt>().value;
    if (expr.is<syntax::Constant>())
      return;
    const auto *call = expr.getIf<syntax::Call>();
    const auto *callee = call ? call->func->getIf<syntax::Attribute>() : nullptr;
    if (evaluate(expr).getIf<Bundle>() && callee && callee->attr == "advance" &&
        callee->value->is<syntax::Name>())
      if (readName(callee->value->as<syntax::Name>().id).getIf<Module>())
        semantics.refuse("`tl.advance` gives a new block pointer, and this one is not assigned");
    return;
  }
  case Kind::Assign: {
    const auto &node = stmt.as<syntax::Assign>();
    if (node.targets.size() > 1)
      semantics.refuse("a kernel cannot assign to several targets with `a = b = ...`");
    return store(*node.targets.front(), materialize(operandOf(*node.value), true));
  }
  case Kind::AugAssign: {
    const auto &node = stmt.as<syntax::AugAssign>();
    Operand left = operandOf(*node.target);
    Value result = applyBinary(node.op, left, operandOf(*node.value));
    return store(*node.target, materialize({result, node.span}, true));
  }
  case Kind::Assert:
    // Without Triton's debug mode an assertion checks nothing, even a compile-time one.
    semantics.termOf(operandOf(*stmt.as<syntax::Assert>().test));
    return;
  case Kind::AnnAssign: return runAnnAssign(stmt.as<syntax::AnnAssign>());
  case Kind::Return: return runReturn(stmt.as<syntax::Return>());
  case Kind::If: return runIf(stmt.as<syntax::If>());
  case Kind::For: return runFor(stmt.as<syntax::For>());
  case Kind::While: return runWhile(stmt.as<syntax::While>());
  case Kind::With: semantics.unsupported("`with` is not supported in a kernel");
  default:
    semantics.refuse(
        format("Python's {0} statement is not allowed in a kernel", nameOf(stmt.kind)));
  }
}

} // namespace tilescope::frontend::triton
