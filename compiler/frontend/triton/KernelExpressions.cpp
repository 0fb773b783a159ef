#include "compiler/frontend/kernel/Bundle.h"
#include "compiler/frontend/python/Classes.h"
#include "compiler/frontend/triton/Builtin.h"
#include "compiler/frontend/triton/Types.h"

namespace tilescope::frontend::triton {
namespace {

using syntax::CompareOperator;
using syntax::Kind;

bool isReadableGlobal(const Value &value) {
  if (auto *type = value.getIf<Class>())
    return type->form == Class::Form::NamedTuple;
  if (auto *native = value.getIf<NativeFunction>())
    return native->repr().starts_with("tl.");
  return value.isNone() || value.isUnknown() || value.getIf<Module>() || value.getIf<Builtin>() ||
         value.getIf<JitFunction>() || value.getIf<Constexpr>() || value.getIf<TypeObject>() ||
         value.getIf<ConstexprFunction>();
}

bool mayHaveUnknownNames(const Scope *scope) {
  return scope &&
         (llvm::is_contained(scope->starImports, nullptr) || mayHaveUnknownNames(scope->parent));
}

} // namespace

Value KernelEvaluator::evaluate(const syntax::Expr &expr) {
  Visit visit(*this, expr);
  Value value = unwrap(evaluateNode(expr));
  if (value.isUnknown()) {
    if (value.unknownSource().empty())
      semantics.unsupported("this value cannot be worked out without running the file");
    semantics.unsupported(
        format("this depends on `{0}`, which Tilescope does not support or cannot follow",
               value.unknownSource()));
  }
  if (!builder.isInLibrary())
    expressionLog.add(expr.span, "", value);
  return value;
}

Value KernelEvaluator::readName(std::string_view name) {
  if (auto *local = active->variables.find(name); local != active->variables.end())
    return local->second.value;
  Scope &closure = *active->function.function.closure;
  std::optional<Value> global = findName(closure, name);
  std::optional<Value> builtin = kernelBuiltinNamed(world, name);
  if (global && !builtin && !isReadableGlobal(*global)) {
    if (global->object() && !global->object()->isData() &&
        global->object()->typeName().ends_with("function"))
      semantics.refuse(format(
          "`{0}` is a plain function; a kernel can call it only if it has @triton.jit", name));
    semantics.refuse(format("a kernel cannot read the global `{0}`; create it with `{0} = "
                            "tl.constexpr(...)`, as an annotation is not enough",
                            name));
  }
  if (global || builtin)
    return global ? *global : *builtin;
  if (mayHaveUnknownNames(&closure))
    return Value::unknown(std::string(name));
  semantics.refuse(format("`{0}` is not defined here", name));
}

std::optional<Value> KernelEvaluator::memberOf(const Operand &object, std::string_view name) {
  mlir::Value tile = object.value.tile();
  bool isConstant = !tile && (!object.value.object() || object.value.object()->isData());
  if (isConstant && name == "value")
    return object.value;
  if (!tile && !object.value.getIf<Bundle>())
    return findAttribute(object.value, name);
  if (!tile)
    if (std::optional<Value> own = findAttribute(object.value, name))
      return own;
  if (tile && (name == "dtype" || name == "type"))
    return typeObjectOf(world, name == "type" ? tile.getType() : mlir::getElementTypeOrSelf(tile));
  if (tile && (name == "shape" || name == "numel"))
    return name == "shape" ? Value::tupleOf(shapeOf(tile.getType())) : elementCount(tile.getType());
  if (tile && name == "T") {
    if (shapeOf(tile.getType()).size() != 2)
      semantics.refuse(format("`.T` takes a tile with two axes, not {0}", describe(tile)));
    return builder.transpose(tile, {1, 0});
  }
  std::optional<Value> method = methodNamed(*this, name, tile != nullptr);
  if (!method)
    return std::nullopt;
  Arguments self;
  self.positional.push_back(object);
  return world.make<BoundCall>(*method, std::move(self));
}

Value KernelEvaluator::readAttribute(const syntax::Attribute &node) {
  Operand object = operandOf(*node.value);
  if (std::optional<Value> member = memberOf(object, node.attr))
    return *member;
  if (auto *module = object.value.getIf<Module>())
    semantics.refuse(format("{0} has no name `{1}` in Triton 3.6", module->name, node.attr));
  std::string message = format("{0} has no attribute `{1}`", describe(object.value), node.attr);
  if (object.value.isNumber() && node.attr == "to")
    message += "; `tl.cast` takes compile-time and run-time values alike";
  if (!object.value.isBool() && object.value.asInt() == 1)
    message += " (an integer argument equal to 1 becomes a compile-time value)";
  semantics.refuse(message);
}

Value KernelEvaluator::applyBinary(syntax::BinaryOperator op, const Operand &left,
                                   const Operand &right) {
  if (left.value.isTile() || right.value.isTile())
    return semantics.binary(op, left, right);
  Value result = binary(op, left.value, right.value);
  if (result.isUnknown() && left.value.isNumber() && right.value.isNumber())
    semantics.refuse("no dtype can hold this number");
  return result;
}

Value KernelEvaluator::applyCompare(const syntax::Compare &node) {
  if (node.ops.size() > 1)
    semantics.refuse("comparisons cannot be chained in a kernel; join them with `&` or `and`");
  Operand left = operandOf(*node.left);
  Operand right = operandOf(*node.comparators.front());
  CompareOperator op = node.ops.front();
  if (op == CompareOperator::In || op == CompareOperator::NotIn)
    semantics.refuse("`in` is not allowed in a kernel; join comparisons with `or`");
  bool asksIdentity = op == CompareOperator::Is || op == CompareOperator::IsNot;
  if (!asksIdentity && (left.value.isTile() || right.value.isTile()))
    return semantics.compare(op, left, right);
  return compare(op, left.value, right.value);
}

// Only compile-time operands cut the evaluation short.
Value KernelEvaluator::applyBoolOp(const syntax::BoolOp &node) {
  std::vector<Operand> tiles;
  Operand last;
  for (const syntax::Expr *operand : node.values) {
    last = operandOf(*operand);
    if (last.value.isTile())
      tiles.push_back(last);
    else if (semantics.truthOf(last, "the operand") == (node.op == syntax::BoolOperator::Or))
      return last.value;
  }
  if (tiles.empty())
    return last.value;
  Operand result = tiles.back();
  for (const Operand &left : llvm::reverse(llvm::drop_end(tiles)))
    result = {semantics.logical(node.op, left, result), node.span};
  return result.value;
}

Value KernelEvaluator::applySubscript(const syntax::Subscript &node) {
  Value object = evaluate(*node.value);
  Operand key = operandOf(*node.slice);
  if (object.isTile())
    return semantics.subscript(object.tile(), key.value);
  if (key.value.isTile())
    semantics.integerOf(key, "the index");
  return index(object, key.value);
}

Value KernelEvaluator::callHostCode(const Value &callee, const Arguments &args) {
  // Host code could keep a tile beyond the life of its IR.
  auto *type = callee.getIf<Class>();
  bool isHarmless =
      callee.getIf<NativeFunction>() || (type && type->form == Class::Form::NamedTuple);
  auto keywords = llvm::make_second_range(args.keywords);
  for (const Operand &argument : llvm::concat<const Operand>(args.positional, keywords))
    if (!isHarmless && !tilesIn(argument.value).empty())
      semantics.unsupported(
          "passing a run-time value to code without @triton.jit is not supported");
  try {
    return Evaluator(world, Errors::Strict).call(callee, args);
  } catch (const PythonError &error) {
    std::vector<RelatedNote> notes;
    if (error.span.valid())
      notes.push_back({error.span, "it fails here"});
    semantics.refuse(error.message, std::move(notes));
  }
}

Value KernelEvaluator::applyCall(const syntax::Call &node) {
  Value callee = evaluate(*node.func);
  Arguments args = evaluateArguments(node);
  if (args.isPartial)
    semantics.refuse("only a tuple can be unpacked into a call in a kernel");
  if (auto *bound = callee.getIf<BoundCall>(); bound && bound->given.keywords.empty()) {
    args.positional.insert(args.positional.begin(), bound->given.positional.begin(),
                           bound->given.positional.end());
    callee = bound->callee;
  }
  if (auto *builtin = callee.getIf<Builtin>())
    return builtin->emit(*this, args);
  if (auto *function = callee.getIf<JitFunction>())
    return callJit(*function, args);
  if (!callee.object() || callee.getIf<Module>() || callee.getIf<TypeObject>())
    semantics.refuse(format("{0} cannot be called", describe(callee)));
  return callHostCode(callee, args);
}

Value KernelEvaluator::buildTuple(syntax::Nodes<syntax::Expr> elements) {
  std::vector<Value> items;
  for (const syntax::Expr *element : elements)
    items.push_back(evaluate(*element));
  return Value::tuple(std::move(items));
}

// Triton ignores the conditions of a comprehension.
Value KernelEvaluator::buildComprehension(const syntax::ListComp &node) {
  const syntax::Comprehension &generator = *node.generators.front();
  const auto *target = generator.target->getIf<syntax::Name>();
  Value source = node.generators.size() == 1 && target ? evaluate(*generator.iter) : Value();
  if (!source.isTuple())
    semantics.refuse("a comprehension in a kernel takes one variable through one tuple");
  std::vector<Value> items;
  for (const Value &item : source.items()) {
    define(target->id, target->span, {item, target->span, false, true});
    items.push_back(evaluate(*node.element));
  }
  return Value::tuple(std::move(items));
}

Value KernelEvaluator::evaluateNode(const syntax::Expr &expr) {
  switch (expr.kind) {
  case Kind::Constant:
    if (expr.as<syntax::Constant>().type == syntax::Constant::Type::Ellipsis)
      return world.make<Enumerator>("...");
    [[fallthrough]];
  case Kind::Slice: return Evaluator::evaluate(expr);
  case Kind::JoinedStr:
    for (const syntax::Expr *part : expr.as<syntax::JoinedStr>().values)
      if (const auto *field = part->getIf<syntax::FormattedValue>();
          field && evaluate(*field->value).isTile())
        semantics.refuse("an f-string in a kernel takes only compile-time values");
    return Evaluator::evaluate(expr);
  case Kind::Name: return readName(expr.as<syntax::Name>().id);
  case Kind::Attribute: return readAttribute(expr.as<syntax::Attribute>());
  case Kind::Subscript: return applySubscript(expr.as<syntax::Subscript>());
  case Kind::Call: return applyCall(expr.as<syntax::Call>());
  case Kind::Compare: return applyCompare(expr.as<syntax::Compare>());
  case Kind::BoolOp: return applyBoolOp(expr.as<syntax::BoolOp>());
  case Kind::IfExp: return applyIfExp(expr.as<syntax::IfExp>());
  case Kind::Tuple: return buildTuple(expr.as<syntax::Tuple>().elements);
  case Kind::List: return buildTuple(expr.as<syntax::List>().elements);
  case Kind::ListComp: return buildComprehension(expr.as<syntax::ListComp>());
  case Kind::BinOp: {
    const auto &node = expr.as<syntax::BinOp>();
    Operand left = operandOf(*node.left);
    return applyBinary(node.op, left, operandOf(*node.right));
  }
  case Kind::UnaryOp: {
    const auto &node = expr.as<syntax::UnaryOp>();
    Operand operand = operandOf(*node.operand);
    return operand.value.isTile() ? semantics.unary(node.op, operand)
                                  : unary(node.op, operand.value);
  }
  default:
    semantics.refuse(
        format("Python's {0} expression is not allowed in a kernel", nameOf(expr.kind)));
  }
}

} // namespace tilescope::frontend::triton
