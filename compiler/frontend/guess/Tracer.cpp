#include "compiler/frontend/guess/Tracer.h"

#include "compiler/support/Format.h"

namespace tilescope::frontend::guess {

using syntax::BinaryOperator;
using syntax::CompareOperator;
using syntax::Kind;

namespace {

Trace traceConstant(const syntax::Constant &constant) {
  Trace result{.isFloat = constant.type == syntax::Constant::Type::Float};
  if (constant.type == syntax::Constant::Type::Int)
    result.literal = constant.integer().trySExtValue();
  return result;
}

bool isBitwise(BinaryOperator op) {
  using enum BinaryOperator;
  return llvm::is_contained({LShift, RShift, BitOr, BitXor, BitAnd}, op);
}

} // namespace

KernelUsage analyzeUsage(const triton::JitFunction &kernel) { return Tracer(kernel).usage; }

std::optional<DType> dtypeNamed(llvm::StringRef name) {
  for (auto [prefix, shortForm] : {std::pair("bfloat", "bf"), std::pair("float", "fp"),
                                   std::pair("uint", "u"), std::pair("int", "i")})
    if (name.consume_front(prefix))
      return parseDType(shortForm + name.str());
  return std::nullopt;
}

void Trace::merge(const Trace &other) {
  if (parameter != other.parameter)
    parameter.reset();
  if (dtype != other.dtype)
    dtype.reset();
  literal.reset();
  for (auto set :
       {&Trace::bases, &Trace::values, &Trace::contents, &Trace::tiles, &Trace::unitTiles})
    this->*set |= other.*set;
  for (auto flag : {&Trace::hasUnitRange, &Trace::isIndex, &Trace::isShifted, &Trace::isFloat})
    this->*flag |= other.*flag;
  for (auto [item, otherItem] : llvm::zip(items, other.items))
    item.merge(otherItem);
}

Tracer::Tracer(const triton::JitFunction &kernel) : frame{&kernel} {
  size_t count = kernel.parameters.size();
  usage.parameters.resize(count);
  for (auto [i, parameter] : llvm::enumerate(kernel.parameters)) {
    const Name &name = names.emplace_back(parameter.name());
    Trace &value = frame.variables[parameter.name()];
    value.parameter = i;
    value.values.resize(count);
    value.values.set(i);
    value.isFloat = name.floatValue().has_value();
    if (!parameter.isConstexpr || name.suggestsPointer())
      value.bases = value.values;
  }
  walk(kernel.definition().body);
}

void Tracer::mark(const ParameterSet &parameters, bool ParameterUsage::*fact) {
  for (unsigned i : parameters.set_bits())
    usage.parameters[i].*fact = true;
}

void Tracer::markIndex(const Trace &value) {
  if (value.isFloat)
    return;
  mark(value.values, &ParameterUsage::isIndex);
  mark(value.contents, &ParameterUsage::holdsIndices);
}

void Tracer::markCondition(const Trace &value) {
  if (value.parameter)
    usage.parameters[*value.parameter].isCondition = true;
  if (!value.isFloat && !value.dtype)
    mark(value.contents, &ParameterUsage::holdsConditions);
}

void Tracer::suggest(const Trace &value, std::string expression) {
  if (value.parameter && usage.parameters[*value.parameter].suggestion.empty())
    usage.parameters[*value.parameter].suggestion = std::move(expression);
}

void Tracer::walk(syntax::Block block) {
  for (const syntax::Stmt *stmt : block)
    walk(*stmt);
}

void Tracer::walkEither(syntax::Block first, syntax::Block second) {
  Variables other = frame.variables;
  walk(first);
  std::swap(other, frame.variables);
  walk(second);
  for (auto &[name, value] : other)
    if (auto [place, isNew] = frame.variables.try_emplace(name, value); !isNew)
      place->second.merge(value);
}

void Tracer::walk(const syntax::Stmt &stmt) {
  if (const auto *plain = stmt.getIf<syntax::Assign>()) {
    Trace value = trace(*plain->value);
    for (const syntax::Expr *target : plain->targets)
      assign(*target, value);
  } else if (const auto *annotated = stmt.getIf<syntax::AnnAssign>()) {
    if (annotated->value)
      assign(*annotated->target, trace(*annotated->value));
  } else if (const auto *update = stmt.getIf<syntax::AugAssign>()) {
    assign(*update->target, traceBinary(update->op, trace(*update->target), trace(*update->value)));
  } else if (const auto *expression = stmt.getIf<syntax::ExprStmt>()) {
    trace(*expression->value);
  } else if (const auto *branch = stmt.getIf<syntax::If>()) {
    Trace test = traceCondition(*branch->test);
    if (test.parameter && branch->body.size() == 1 && frame.depth == 0)
      usage.parameters[*test.parameter].skipsWork |= branch->body[0]->is<syntax::Return>();
    walkEither(branch->body, branch->orElse);
  } else if (const auto *loop = stmt.getIf<syntax::For>()) {
    assign(*loop->target, trace(*loop->iter));
    walkEither(loop->body, {});
  } else if (const auto *repeat = stmt.getIf<syntax::While>()) {
    traceCondition(*repeat->test);
    walkEither(repeat->body, {});
  } else if (const auto *with = stmt.getIf<syntax::With>()) {
    walk(with->body);
  } else if (const auto *exit = stmt.getIf<syntax::Return>(); exit && exit->value) {
    Trace value = trace(*exit->value);
    if (frame.result)
      value.merge(*frame.result);
    frame.result = std::move(value);
  }
}

void Tracer::assign(const syntax::Expr &target, const Trace &value) {
  if (const auto *name = target.getIf<syntax::Name>())
    frame.variables[name->id] = value;
  else if (const auto *tuple = target.getIf<syntax::Tuple>())
    for (auto [i, element] : llvm::enumerate(tuple->elements))
      assign(*element, i < value.items.size() ? value.items[i] : value);
}

Trace Tracer::trace(const syntax::Expr &expr) {
  switch (expr.kind) {
  case Kind::Name: {
    auto found = frame.variables.find(expr.as<syntax::Name>().id);
    return found == frame.variables.end() ? Trace() : found->second;
  }
  case Kind::Constant: return traceConstant(expr.as<syntax::Constant>());
  case Kind::Tuple: return traceAll(expr.as<syntax::Tuple>().elements);
  case Kind::List: return traceAll(expr.as<syntax::List>().elements);
  case Kind::Attribute: return traceAttribute(expr.as<syntax::Attribute>());
  case Kind::Subscript: return traceSubscript(expr.as<syntax::Subscript>());
  case Kind::Compare: return traceCompare(expr.as<syntax::Compare>());
  case Kind::Call: return traceCall(expr.as<syntax::Call>());
  case Kind::BinOp: {
    const auto &node = expr.as<syntax::BinOp>();
    Trace left = trace(*node.left);
    return traceBinary(node.op, left, trace(*node.right));
  }
  case Kind::UnaryOp: {
    const auto &node = expr.as<syntax::UnaryOp>();
    if (node.op != syntax::UnaryOperator::Not)
      return traceBinary(BinaryOperator::Sub, {}, trace(*node.operand));
    traceCondition(*node.operand);
    return {.dtype = DType::I1};
  }
  case Kind::BoolOp:
    for (const syntax::Expr *value : expr.as<syntax::BoolOp>().values)
      traceCondition(*value);
    return {.dtype = DType::I1};
  case Kind::IfExp: {
    const auto &node = expr.as<syntax::IfExp>();
    traceCondition(*node.test);
    Trace result = trace(*node.body);
    result.merge(trace(*node.orElse));
    return result;
  }
  default: return {};
  }
}

Trace Tracer::traceAll(syntax::Nodes<syntax::Expr> elements) {
  Trace result;
  std::vector<Trace> items;
  for (const syntax::Expr *element : elements) {
    result.merge(items.emplace_back(trace(*element)));
    // Tuples of tuples could double in size with each line.
    items.back().items.clear();
  }
  result.items = std::move(items);
  return result;
}

Trace Tracer::traceAttribute(const syntax::Attribute &node) {
  Trace owner = trace(*node.value);
  if (node.attr == "T" || node.attr == "value")
    return owner;
  if (node.attr == "dtype" || node.attr == "type")
    return {.bases = owner.bases};
  if (node.attr == "element_ty")
    mark(owner.bases, &ParameterUsage::isPointer);
  return {.dtype = dtypeNamed(node.attr)};
}

Trace Tracer::traceSubscript(const syntax::Subscript &node) {
  Trace owner = trace(*node.value);
  if (const auto *axes = node.slice->getIf<syntax::Tuple>())
    usage.tileRank = std::max(usage.tileRank, axes->elements.size());
  std::optional<int64_t> index = trace(*node.slice).literal;
  return index && size_t(*index) < owner.items.size() ? owner.items[*index] : owner;
}

Trace Tracer::traceCondition(const syntax::Expr &expr) {
  Trace value = trace(expr);
  markCondition(value);
  return value;
}

/// In a sum, the pointer comes first unless the names say otherwise.
ParameterSet Tracer::chooseBases(const Trace &left, const Trace &right) const {
  auto likelihood = [&](const Trace &side) {
    if (side.bases.none())
      return 0;
    int first = side.bases.find_first();
    const Name &name = names[first];
    if (usage.parameters[first].isPointer || name.suggestsPointer())
      return 3;
    return name.suggestsStride() || name.integerValue() || usage.parameters[first].isIndex ? 1 : 2;
  };
  return likelihood(right) > likelihood(left) ? right.bases : left.bases;
}

Trace Tracer::traceBinary(BinaryOperator op, const Trace &left, const Trace &right) {
  Trace result = left;
  result.merge(right);
  result.parameter.reset();
  result.items.clear();
  result.bases = op == BinaryOperator::Add   ? chooseBases(left, right)
                 : op == BinaryOperator::Sub ? left.bases
                                             : ParameterSet();
  result.isFloat |= op == BinaryOperator::Div;
  if (!result.dtype && result.contents.none() && result.isIndex && !result.isFloat)
    result.dtype = DType::I32;

  for (auto [one, other] : {std::pair(&left, &right), std::pair(&right, &left)}) {
    if (one->parameter && (other->isFloat || other->contents.any()))
      usage.parameters[*one->parameter].meetsData = true;
    if (op == BinaryOperator::Mult && !one->isIndex)
      for (unsigned factor : one->values.set_bits())
        usage.parameters[factor].scaledTiles |= other->tiles;
    // What is loaded and then joined to a mask is a mask.
    if (isBitwise(op) && other->dtype == DType::I1) {
      markCondition(*one);
      return {.dtype = DType::I1};
    }
  }
  if (op == BinaryOperator::Mult && !left.literal && !right.literal) {
    result.unitTiles.reset();
    result.hasUnitRange = false;
  }
  if (op == BinaryOperator::FloorDiv || op == BinaryOperator::Mod) {
    mark(right.values, &ParameterUsage::isIndex);
    if (op == BinaryOperator::Mod)
      noteBound(left, right);
  }
  if (isBitwise(op) && !left.isFloat) {
    bool isShift = op == BinaryOperator::LShift || op == BinaryOperator::RShift;
    if (isShift && right.parameter)
      usage.parameters[*right.parameter].isShift = true;
    mark(result.values, &ParameterUsage::isIndex);
    if (!left.dtype)
      mark(result.contents, &ParameterUsage::holdsBits);
    if (!left.dtype && (!right.literal || *right.literal > (isShift ? 7 : 255)))
      mark(result.contents, &ParameterUsage::holdsWideBits);
  }
  return result;
}

void Tracer::noteBound(const Trace &index, const Trace &limit) {
  if (!index.isIndex || index.isFloat)
    return;
  markIndex(limit);
  if (limit.tiles.any())
    return;
  for (unsigned tile : index.tiles.set_bits()) {
    usage.parameters[tile].bounds |= limit.values;
    if (!index.isShifted && limit.parameter)
      usage.parameters[tile].covered |= limit.values;
  }
}

void Tracer::noteTest(const Trace &subject, const syntax::Expr &other) {
  if (!subject.parameter)
    return;
  const auto *constant = other.getIf<syntax::Constant>();
  if (const auto *choices = other.getIf<syntax::Tuple>(); choices && !choices->elements.empty())
    noteTest(subject, *choices->elements[0]);
  else if (const auto *list = other.getIf<syntax::List>(); list && !list->elements.empty())
    noteTest(subject, *list->elements[0]);
  else if (const auto *type = other.getIf<syntax::Attribute>(); type && dtypeNamed(type->attr))
    suggest(subject, format("tl.{0}", type->attr));
  else if (constant && constant->type == syntax::Constant::Type::Str)
    suggest(subject, reprOf(constant->text));
  else if (const auto *name = other.getIf<syntax::Name>()) {
    // A named constant of the module, as in `MODE == MODE_SUM`.
    const Value *global = frame.variables.contains(name->id)
                              ? nullptr
                              : frame.function->function.closure->find(name->id);
    if (Value value = global ? triton::unwrap(*global) : Value();
        value.isStr() || value.isInteger())
      suggest(subject, reprOf(value));
  } else if (auto &tested = usage.parameters[*subject.parameter].testedValue; constant && !tested)
    tested = traceConstant(*constant).literal;
}

Trace Tracer::traceCompare(const syntax::Compare &node) {
  const syntax::Expr *leftNode = node.left;
  Trace left = trace(*leftNode);
  for (auto [op, rightNode] : llvm::zip(node.ops, node.comparators)) {
    Trace right = trace(*rightNode);
    using enum CompareOperator;
    if (llvm::is_contained({Eq, NotEq, In, NotIn}, op)) {
      noteTest(left, *rightNode);
      noteTest(right, *leftNode);
    }
    for (auto [one, other] : {std::pair(&left, &right), std::pair(&right, &left)}) {
      noteBound(*one, *other);
      if (one->parameter && (other->isFloat || other->contents.any()))
        usage.parameters[*one->parameter].meetsData = true;
    }
    left = std::move(right);
    leftNode = rightNode;
  }
  return {.dtype = DType::I1};
}

} // namespace tilescope::frontend::guess
