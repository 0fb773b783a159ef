// Statements that fit on one logical line.

#include "compiler/support/Format.h"
#include "compiler/syntax/Grammar.h"

namespace tilescope::syntax {
namespace {

std::optional<BinaryOperator> augmentedOperator(const Token &token) {
  if (token.kind != TokenKind::Symbol || token.text.size() < 2 || token.text.back() != '=')
    return std::nullopt;
  for (int op = 0; op <= static_cast<int>(BinaryOperator::FloorDiv); ++op)
    if (spellingOf(static_cast<BinaryOperator>(op)) == token.text.substr(0, token.text.size() - 1))
      return static_cast<BinaryOperator>(op);
  return std::nullopt;
}

bool isSingleTarget(const Expr &expr) {
  return expr.is<Name>() || expr.is<Attribute>() || expr.is<Subscript>();
}

} // namespace

void Grammar::simpleStatements(Gathered<Stmt> &into) {
  do
    into.push_back(simpleStatement());
  while (accept(";") && !at(TokenKind::EndOfLine));
  endLine();
}

template <typename T>
const Stmt *Grammar::declaration() {
  auto *node = startTaking<T>();
  llvm::SmallVector<Identifier, 4> names;
  do
    names.push_back(identifier());
  while (accept(","));
  node->names = keep(names);
  return finish(node);
}

const Stmt *Grammar::simpleStatement() {
  if (atName("type") && peek().kind == TokenKind::Name) {
    auto *node = startTaking<TypeAlias>();
    node->name = name();
    node->typeParams = typeParams();
    expect("=");
    node->value = expression();
    return finish(node);
  }
  if (at("return")) {
    auto *node = startTaking<Return>();
    if (atExpression())
      node->value = starExpressions();
    return finish(node);
  }
  if (at("raise")) {
    auto *node = startTaking<Raise>();
    if (atExpression()) {
      node->exception = expression();
      if (accept("from"))
        node->cause = expression();
    }
    return finish(node);
  }
  if (at("assert")) {
    auto *node = startTaking<Assert>();
    node->test = expression();
    if (accept(","))
      node->message = expression();
    return finish(node);
  }
  if (at("del")) {
    auto *node = startTaking<Delete>();
    Gathered<Expr> deleted;
    do
      deleted.push_back(checkTarget(bitwiseOr(), "delete"));
    while (accept(",") && atExpression());
    node->targets = keep(deleted);
    return finish(node);
  }
  if (at("pass"))
    return finish(startTaking<Pass>());
  if (at("break"))
    return finish(startTaking<Break>());
  if (at("continue"))
    return finish(startTaking<Continue>());
  if (at("import"))
    return importStatement();
  if (at("from"))
    return importFrom();
  if (at("global"))
    return declaration<Global>();
  if (at("nonlocal"))
    return declaration<Nonlocal>();
  return assignmentOrExpression();
}

const Stmt *Grammar::assignmentOrExpression() {
  Position begin = here();
  const Expr *first = yieldOrStarExpressions();
  if (at("=")) {
    auto *node = start<Assign>(begin);
    Gathered<Expr> assigned;
    for (node->value = first; accept("="); node->value = yieldOrStarExpressions())
      assigned.push_back(checkTarget(node->value));
    node->targets = keep(assigned);
    return finish(node);
  }
  std::optional<BinaryOperator> op = augmentedOperator(token());
  if ((op || at(":")) && !isSingleTarget(*first))
    fail(first->span,
         format("only a name, an attribute or a subscript may come before '{0}'", token().text));
  if (op) {
    take();
    auto *node = start<AugAssign>(begin);
    node->target = first;
    node->op = *op;
    node->value = yieldOrStarExpressions();
    return finish(node);
  }
  if (accept(":")) {
    auto *node = start<AnnAssign>(begin);
    node->target = first;
    node->annotation = expression();
    if (accept("="))
      node->value = yieldOrStarExpressions();
    return finish(node);
  }
  auto *node = start<ExprStmt>(begin);
  node->value = first;
  return finish(node);
}

const Stmt *Grammar::importStatement() {
  auto *node = startTaking<Import>();
  Gathered<Alias> names;
  do
    names.push_back(alias(/*dotted=*/true));
  while (accept(","));
  node->names = keep(names);
  return finish(node);
}

const Stmt *Grammar::importFrom() {
  auto *node = startTaking<ImportFrom>();
  while (at(".") || at("..."))
    node->level += static_cast<int>(take().text.size());
  if (node->level == 0 || !at("import"))
    node->module = dottedName();
  expect("import");
  Gathered<Alias> names;
  if (at("*")) {
    auto *all = startTaking<Alias>();
    all->name = "*";
    names.push_back(finish(all));
  } else {
    bool bracketed = accept("(");
    do
      names.push_back(alias(/*dotted=*/false));
    while (accept(",") && !at(")"));
    if (bracketed)
      close(")");
  }
  node->names = keep(names);
  return finish(node);
}

const Alias *Grammar::alias(bool dotted) {
  auto *node = start<Alias>();
  node->name = dotted ? dottedName() : identifier();
  if (accept("as"))
    node->asName = identifier();
  return finish(node);
}

Identifier Grammar::dottedName() {
  std::string dotted(identifier("a module's name"));
  while (accept("."))
    dotted.append(".").append(identifier());
  return keep(dotted);
}

/// Stops short of comparisons, so that it leaves the `in` of a loop.
const Expr *Grammar::target() { return at("*") ? starred(&Grammar::bitwiseOr) : bitwiseOr(); }

const Expr *Grammar::targets() { return checkTarget(tupleOf(&Grammar::target)); }

const Expr *Grammar::checkTarget(const Expr *expr, std::string_view verb) const {
  if (expr->is<Tuple>() || expr->is<List>()) {
    for (const Expr *element :
         expr->is<Tuple>() ? expr->as<Tuple>().elements : expr->as<List>().elements)
      checkTarget(element, verb);
  } else if (expr->is<Starred>() && verb != "delete") {
    checkTarget(expr->as<Starred>().value, verb);
  } else if (!isSingleTarget(*expr)) {
    const char *what = expr->is<Call>()       ? "a call"
                       : expr->is<Constant>() ? "a literal"
                                              : "this expression";
    fail(expr->span, format("cannot {0} {1}", verb, what));
  }
  return expr;
}

} // namespace tilescope::syntax
