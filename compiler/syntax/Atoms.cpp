// Names, numbers and everything in brackets.

#include "compiler/syntax/Grammar.h"

namespace tilescope::syntax {

/// The rest of a bracketed list or comprehension. `first` is null if it is empty.
template <typename DisplayNode, typename ComprehensionNode>
const Expr *Grammar::display(Position begin, const Expr *first, std::string_view closer) {
  if (atComprehension()) {
    if (first->is<Starred>())
      fail(first->span, "a comprehension's element cannot be unpacked with '*'");
    auto *node = start<ComprehensionNode>(begin);
    node->element = first;
    node->generators = comprehensions();
    expect(closer);
    return finish(node);
  }
  Gathered<Expr> elements;
  if (first)
    elements.push_back(first);
  while (accept(",") && !at(closer))
    elements.push_back(starNamedExpression());
  close(closer);
  auto *node = start<DisplayNode>(begin);
  node->elements = keep(elements);
  return finish(node);
}

template const Expr *Grammar::display<Tuple, GeneratorExp>(Position, const Expr *,
                                                           std::string_view);

const Expr *Grammar::atom() {
  switch (token().kind) {
  case TokenKind::Name: return name();
  case TokenKind::Integer:
  case TokenKind::Float:
  case TokenKind::Imaginary: return number();
  case TokenKind::String:
  case TokenKind::FStringStart: return strings();
  default: break;
  }
  if (at("("))
    return parenthesized();
  if (at("[")) {
    Position begin = take().begin;
    return display<List, ListComp>(begin, at("]") ? nullptr : starNamedExpression(), "]");
  }
  if (at("{"))
    return braced();
  using enum Constant::Type;
  for (auto [spelling, type] :
       {std::pair{"None", None}, {"True", True}, {"False", False}, {"...", Ellipsis}}) {
    if (at(spelling)) {
      auto *node = startTaking<Constant>();
      node->type = type;
      node->text = spelling;
      return finish(node);
    }
  }
  failExpecting("an expression");
}

const Expr *Grammar::name() {
  auto *node = start<Name>();
  node->id = identifier();
  return finish(node);
}

const Expr *Grammar::number() {
  auto *node = start<Constant>();
  using enum Constant::Type;
  node->type = at(TokenKind::Integer) ? Int : at(TokenKind::Float) ? Float : Imaginary;
  node->text = take().text;
  if (llvm::is_contained(node->text, '_')) {
    std::string digits(node->text);
    std::erase(digits, '_');
    node->text = keep(digits);
  }
  return finish(node);
}

const Expr *Grammar::parenthesized() {
  Position begin = take().begin;
  if (at("yield")) {
    const Expr *value = yieldOrStarExpressions();
    expect(")");
    return value;
  }
  const Expr *first = at(")") ? nullptr : starNamedExpression();
  if (!first || !accept(")"))
    return display<Tuple, GeneratorExp>(begin, first, ")");
  if (first->is<Starred>())
    fail(first->span, "a value unpacked with '*' needs a comma after it to make a tuple");
  return first;
}

const Expr *Grammar::braced() {
  Position begin = take().begin;
  Gathered<Expr> keys;
  Gathered<Expr> values;
  while (!at("}")) {
    if (accept("**")) {
      keys.push_back(nullptr);
      values.push_back(bitwiseOr());
    } else {
      const Expr *key = keys.empty() ? starNamedExpression() : expression();
      if (keys.empty() && (!at(":") || key->is<Starred>()))
        return display<Set, SetComp>(begin, key, "}");
      expect(":");
      keys.push_back(key);
      values.push_back(expression());
      if (keys.size() == 1 && atComprehension()) {
        auto *node = start<DictComp>(begin);
        node->key = key;
        node->value = values.front();
        node->generators = comprehensions();
        expect("}");
        return finish(node);
      }
    }
    if (!accept(","))
      break;
  }
  close("}");
  auto *node = start<Dict>(begin);
  node->keys = keep(keys);
  node->values = keep(values);
  return finish(node);
}

Nodes<Comprehension> Grammar::comprehensions() {
  Gathered<Comprehension> found;
  while (atComprehension()) {
    auto *node = start<Comprehension>();
    node->isAsync = accept("async");
    expect("for");
    node->target = targets();
    expect("in");
    node->iter = disjunction();
    Gathered<Expr> conditions;
    while (accept("if"))
      conditions.push_back(disjunction());
    node->ifs = keep(conditions);
    found.push_back(finish(node));
  }
  return keep(found);
}

} // namespace tilescope::syntax
