// The match statement.

#include "compiler/syntax/Grammar.h"

namespace tilescope::syntax {

/// `match` is also a name, but no statement that starts with a name ends in a colon or goes on with
/// another name.
bool Grammar::atMatchStatement() const {
  return atName("match") && !peek().is(":") &&
         (peek().kind == TokenKind::Name || line.tokens[line.tokens.size() - 2].is(":"));
}

const Stmt *Grammar::matchStatement() {
  Indentation level = line.indentation;
  auto *node = startTaking<Match>();
  node->subject = tupleOf(&Grammar::starNamedExpression);
  expect(":");
  endLine();
  if (line.indentation.width <= level.width)
    return missing(spanFrom(node->span.begin), "an indented 'case' must follow this line");
  Indentation caseLevel = line.indentation;
  Indentation tolerated = caseLevel;
  Gathered<MatchCase> cases;
  while (line.indentation.width > level.width) {
    checkIndentation(caseLevel, tolerated);
    cases.push_back(matchCase());
  }
  node->cases = keep(cases);
  return finish(node);
}

const MatchCase *Grammar::matchCase() {
  if (!atName("case"))
    failExpecting("'case'");
  auto *node = startTaking<MatchCase>();
  node->pattern = sequencePattern({});
  if (accept("if"))
    node->guard = namedExpression();
  node->body = suite();
  return finish(node);
}

/// Patterns with commas, in the brackets that end with `closer` if there is one.
const Pattern *Grammar::sequencePattern(std::string_view closer) {
  auto *node = closer.empty() ? start<MatchSequence>() : startTaking<MatchSequence>();
  Gathered<Pattern> patterns;
  bool isSequence = closer == "]" || at(")");
  while (!at(closer)) {
    if (at("*")) {
      auto *star = startTaking<MatchStar>();
      if (Identifier captured = identifier(); captured != "_")
        star->name = captured;
      patterns.push_back(finish(star));
      if (!isSequence && !at(","))
        failExpecting("','");
    } else {
      patterns.push_back(pattern());
    }
    if (!accept(","))
      break;
    isSequence = true;
    if (at(":") || at("if"))
      break;
  }
  if (!closer.empty())
    close(closer);
  if (!isSequence)
    return patterns.front();
  node->patterns = keep(patterns);
  return finish(node);
}

const Pattern *Grammar::pattern() {
  Position begin = here();
  Gathered<Pattern> alternatives;
  do
    alternatives.push_back(closedPattern());
  while (accept("|"));
  const Pattern *result = alternatives.front();
  if (alternatives.size() > 1) {
    auto *node = start<MatchOr>(begin);
    node->patterns = keep(alternatives);
    result = finish(node);
  }
  if (!accept("as"))
    return result;
  auto *node = start<MatchAs>(begin);
  node->pattern = result;
  node->name = identifier();
  return finish(node);
}

const Pattern *Grammar::closedPattern() {
  if (at("(") || at("["))
    return sequencePattern(at("(") ? ")" : "]");
  if (at("{"))
    return mappingPattern();
  if (at("None") || at("True") || at("False")) {
    auto *node = start<MatchSingleton>();
    node->value = atom();
    return finish(node);
  }
  const Expr *value = patternValue();
  if (at("(") && (value->is<Name>() || value->is<Attribute>()))
    return classPattern(value);
  if (const auto *captured = value->getIf<Name>()) {
    auto *node = start<MatchAs>(value->span.begin);
    if (captured->id != "_")
      node->name = captured->id;
    return finish(node);
  }
  auto *node = start<MatchValue>(value->span.begin);
  node->value = value;
  return finish(node);
}

/// A dotted name, a string, or a number that may be negative or complex.
const Expr *Grammar::patternValue() {
  Position begin = here();
  if (at(TokenKind::Name)) {
    const Expr *value = name();
    while (at("."))
      value = attribute(begin, value);
    return value;
  }
  if (at(TokenKind::String) || at("None") || at("True") || at("False"))
    return atom();
  TokenKind kind = (at("-") ? peek() : token()).kind;
  if (kind != TokenKind::Integer && kind != TokenKind::Float && kind != TokenKind::Imaginary)
    failExpecting("a pattern");
  const Expr *real = factor();
  if (!at("+") && !at("-"))
    return real;
  BinaryOperator op = take().is("+") ? BinaryOperator::Add : BinaryOperator::Sub;
  if (!at(TokenKind::Imaginary))
    failExpecting("an imaginary number");
  return binOp(begin, real, op, number());
}

const Pattern *Grammar::mappingPattern() {
  auto *node = startTaking<MatchMapping>();
  Gathered<Expr> keys;
  Gathered<Pattern> patterns;
  while (!at("}") && node->rest.empty()) {
    if (accept("**")) {
      node->rest = identifier();
    } else {
      keys.push_back(patternValue());
      if (keys.back()->is<Name>())
        fail(keys.back()->span, "a key in a pattern must be a literal or a dotted name");
      expect(":");
      patterns.push_back(pattern());
    }
    if (!accept(","))
      break;
  }
  close("}");
  node->keys = keep(keys);
  node->patterns = keep(patterns);
  return finish(node);
}

const Pattern *Grammar::classPattern(const Expr *cls) {
  auto *node = start<MatchClass>(cls->span.begin);
  node->cls = cls;
  take();
  Gathered<Pattern> positional;
  Gathered<Pattern> named;
  llvm::SmallVector<Identifier, 4> names;
  while (!at(")")) {
    if (names.empty() && !peek().is("=")) {
      positional.push_back(pattern());
    } else {
      names.push_back(identifier("an attribute's name"));
      expect("=");
      named.push_back(pattern());
    }
    if (!accept(","))
      break;
  }
  close(")");
  node->patterns = keep(positional);
  node->keywordNames = keep(names);
  node->keywordPatterns = keep(named);
  return finish(node);
}

} // namespace tilescope::syntax
