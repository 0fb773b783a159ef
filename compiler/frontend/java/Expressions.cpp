#include "compiler/frontend/java/Api.h"
#include "compiler/frontend/java/Translator.h"
#include "compiler/support/Format.h"
#include "compiler/syntax/java/Lexer.h"

#include "llvm/Support/SaveAndRestore.h"

namespace tilescope::frontend::java {
namespace {

bool isPrimitive(const Value &value) {
  return value.type && syntax::java::isPrimitiveType(value.javaType);
}

std::string describe(const Node &node) {
  switch (node.kind) {
  case Kind::Statement: return node.text == "label" ? "label" : "`" + node.text + "`";
  case Kind::Block: return "block inside another";
  case Kind::Return: return node.children.empty() ? "`return` in a loop" : "result: it is void";
  case Kind::Class: return "local class";
  case Kind::Switch: return "`switch`";
  case Kind::New: return "`new`";
  case Kind::Conditional: return "`? :`";
  case Kind::Cast: return "cast; `conv` converts a float to Float16";
  case Kind::Index:
  case Kind::ArrayValue: return "arrays";
  case Kind::Lambda:
  case Kind::MethodReference: return "lambda";
  case Kind::Literal: return "strings, characters or null";
  case Kind::InstanceOf: return "`instanceof`";
  default:
    return node.text == "-"
               ? "unary minus, but for a whole number; subtract from zero, or use a static field"
               : "operator `" + node.text + "`";
  }
}

} // namespace

void Translator::refuseConstruct(const Node &node) {
  Span span = node.span;
  if (span.end.line > span.begin.line)
    span.end = {span.begin.line,
                span.begin.column + std::max(static_cast<int>(node.text.size()), 1)};
  Emitter::refuse(span, "a Java-Triton kernel can have no " + describe(node));
}

Value Translator::evaluate(const Node &expr) {
  llvm::SaveAndRestore place(emitter.here, expr.span);
  Value value = evaluateNode(expr);
  value.span = expr.span;
  bool isVariable = expr.kind == Kind::Name && variables.contains(expr.text);
  emitter.record(&TypedKernel::expressions, value, {}, !isVariable && expr.kind != Kind::Assign);
  return value;
}

Value Translator::evaluateNode(const Node &expr) {
  switch (expr.kind) {
  case Kind::Literal:
    if (std::optional<Constant> constant = literalValue(expr))
      return emitter.valueOf(*constant);
    break;
  case Kind::Name:
  case Kind::Select: return read(expr);
  case Kind::Call: return evaluateCall(expr);
  case Kind::Binary: {
    Value left = evaluate(*expr.child("left"));
    return evaluateOperator(expr.text, left, evaluate(*expr.child("right")));
  }
  case Kind::Assign:
  case Kind::Postfix: return evaluateUpdate(expr);
  case Kind::Unary: {
    if (expr.text == "++" || expr.text == "--")
      return evaluateUpdate(expr);
    // The Java compiler reads a minus and a whole number as one literal.
    const Node &operand = expr.children.front();
    std::optional<Constant> negated = expr.text == "-" && operand.kind == Kind::Literal
                                          ? literalValue(operand, /*isNegated=*/true)
                                          : std::nullopt;
    if (negated && std::holds_alternative<int64_t>(negated->number))
      return emitter.valueOf(*negated);
    break;
  }
  default: break;
  }
  refuseConstruct(expr);
}

Value Translator::read(const Node &reference) {
  if (auto local = variables.find(reference.text);
      reference.kind == Kind::Name && local != variables.end())
    return local->second.value;
  const Node *field = fields.find(reference);
  std::string dotted = reference.dotted();
  std::string_view root = std::string_view(dotted).substr(0, dotted.find('.'));
  if ((field && !field->hasModifier("static")) || root == "this" || root.empty() ||
      variables.contains(root))
    Emitter::refuse(reference.span, "a kernel can read no field of an instance");
  if (std::optional<Constant> constant = fields.evaluate(reference))
    return emitter.valueOf(*constant);
  if (field || reference.kind == Kind::Select)
    Emitter::unsupported(
        reference.span,
        format("the value of `{0}` cannot be worked out from this file without running it",
               dotted));
  Emitter::refuse(reference.span, format("`{0}` is not defined here", dotted));
}

Value Translator::evaluateOperator(std::string_view op, const Value &a, const Value &b) {
  std::string_view name = llvm::StringSwitch<std::string_view>(op)
                              .Case("+", "add")
                              .Case("-", "sub")
                              .Case("*", "mul")
                              .Case("/", "div")
                              .Case("%", "mod")
                              .Case("&", "and")
                              .Default("");
  if (name.empty())
    Emitter::refuse(
        emitter.here,
        format("a Java-Triton kernel can have no operator `{0}`; it has + - * / % &, and `compare`",
               op));
  for (const Value *operand : {&a, &b})
    if (!isPrimitive(*operand))
      Emitter::refuse(emitter.here,
                      format("`{0}` takes Java's primitive numbers, and not a {1}; use `{2}`", op,
                             operand->javaType, name));
  return emitter.valueOf(a.javaType, arithmetic(emitter, name, a, b));
}

Value Translator::evaluateUpdate(const Node &expr) {
  const Node &target = expr.children.front();
  if (expr.text == "=")
    return assign(target, evaluate(*expr.child("right")));
  Value old = evaluate(target);
  Value change =
      expr.kind == Kind::Assign
          ? evaluate(*expr.child("right"))
          : emitter.valueOf(converted(int64_t{1}, isPrimitive(old) ? *old.dtype() : DType::I32));
  Value updated =
      assign(target, evaluateOperator(expr.text.substr(0, expr.text.size() - 1), old, change));
  return expr.kind == Kind::Postfix ? old : updated;
}

Value Translator::callMath(const std::string &name, llvm::ArrayRef<Value> args) {
  if ((name != "min" && name != "max") || args.size() != 2 || !llvm::all_of(args, isPrimitive))
    Emitter::refuse(emitter.here,
                    "of Math, a kernel can call only `min` and `max`, on two primitive numbers");
  return emitter.valueOf(args[0].javaType, arithmetic(emitter, name, args[0], args[1]));
}

Value Translator::evaluateCall(const Node &call) {
  const Node &function = *call.child("function");
  const std::string &name = function.text;
  const Node *object = function.child("object");
  std::string owner =
      object && !object->dotted().empty() && !variables.contains(object->text) ? object->text : "";
  if (object && owner.empty()) {
    Value receiver = evaluate(*object);
    if (name != "type" || call.child("argument") || receiver.javaType != "Tensor" ||
        receiver.shape().empty())
      Emitter::refuse(
          call.span,
          format("this is called on {0}; the only method of a value is `type()`, of a tensor",
                 receiver.tritonType()));
    return {"TensorType", receiver.type};
  }
  const ApiMethod *method = findApiMethod(name);
  bool isOwn = owner.empty()
                   ? ownMethods.contains(name)
                   : !llvm::is_contained({"Triton", "TritonTest", "Math", "Integer"}, owner);
  if (isOwn)
    Emitter::refuse(function.span, format("a kernel cannot call `{0}`: it can call only the "
                                          "methods of Triton, Math.min and Math.max",
                                          function.dotted()));
  std::vector<Value> args;
  for (const Node *argument : call.all("argument"))
    args.push_back(evaluate(*argument));
  if (owner == "Integer") {
    if (name != "valueOf" || args.size() != 1 || args[0].javaType != "int")
      Emitter::refuse(call.span, "of Integer, a kernel can call only `valueOf`, on an int");
    args[0].javaType = "Integer";
    return args[0];
  }
  bool isImportedFromMath =
      owner.empty() && (name == "min" || name == "max") && !args.empty() && isPrimitive(args[0]);
  if (owner == "Math" || isImportedFromMath)
    return callMath(name, args);
  if (!method)
    Emitter::refuse(function.span, format("Triton has no method `{0}`", name));
  return callApi(emitter, *method, args);
}

} // namespace tilescope::frontend::java
