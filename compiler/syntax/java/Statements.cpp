#include "compiler/syntax/java/Grammar.h"

#include "llvm/Support/SaveAndRestore.h"

namespace tilescope::syntax::java {

Node Grammar::parseBlock() {
  Node block = begin(Kind::Block);
  expect("{");
  while (!accept("}")) {
    // These begin the next member, so this block's last brace is missing.
    size_t after = skipModifiers(next);
    Skipped type = after > next && !startsClass(after) ? skipType(after) : std::nullopt;
    if (tokenAt(next).kind == Token::Kind::End || (type && is(*type + 1, "(")))
      fail("`}`");
    parseStatement(block, "statement");
  }
  return end(std::move(block));
}

bool Grammar::startsVariable() const {
  Skipped type = skipType(skipModifiers(next));
  return type && isName(*type) && !at("yield");
}

void Grammar::parseLocals(Node &owner, std::string_view role) {
  Node common = begin(Kind::Variable);
  parseModifiers(common);
  add(common, "type", parseType());
  parseVariables(owner, role, common);
}

void Grammar::parseStatement(Node &owner, std::string_view role) {
  Nesting nesting(*this);
  if (accept(";"))
    return;
  if (at("{"))
    return add(owner, role, parseBlock());
  if (at("for"))
    return add(owner, role, parseFor());
  if (at("switch"))
    return add(owner, role, parseSwitch());
  bool yields = at("yield") && !llvm::is_contained({"=", ".", "["}, tokenAt(next + 1).text);
  if (yields || llvm::is_contained({"if", "while", "do", "try", "synchronized", "return", "throw",
                                    "assert", "break", "continue"},
                                   tokenAt(next).text))
    return add(owner, role, parseKeywordStatement());
  if (startsClass(skipModifiers(next))) {
    Node local = begin(Kind::Class);
    parseModifiers(local);
    return add(owner, role, parseClass(std::move(local)));
  }
  if (startsVariable()) {
    parseLocals(owner, role);
    return expect(";");
  }
  bool isLabelled = isName(next) && is(next + 1, ":");
  Node statement = isLabelled ? begin(Kind::Statement, "label") : begin(Kind::ExpressionStatement);
  if (isLabelled) {
    next += 2;
    parseStatement(statement, "body");
  } else {
    add(statement, "value", parseExpression());
    expect(";");
  }
  add(owner, role, end(std::move(statement)));
}

Node Grammar::parseCondition() {
  expect("(");
  Node condition = parseExpression();
  expect(")");
  return condition;
}

Node Grammar::parseKeywordStatement() {
  Node statement = begin(at("return") ? Kind::Return : Kind::Statement);
  std::string keyword = take();
  statement.text = keyword == "return" ? "" : keyword;
  if (keyword == "try") {
    parseTry(statement);
  } else if (keyword == "if" || keyword == "while" || keyword == "synchronized") {
    add(statement, "test", parseCondition());
    parseStatement(statement, "body");
    // A chain of `else if` is one node, however long it is.
    for (; keyword == "if" && at("else") && is(next + 1, "if"); parseStatement(statement, "body")) {
      next += 2;
      add(statement, "test", parseCondition());
    }
    if (keyword == "if" && accept("else"))
      parseStatement(statement, "else");
  } else if (keyword == "do") {
    parseStatement(statement, "body");
    expect("while");
    add(statement, "test", parseCondition());
    expect(";");
  } else {
    if (!at(";"))
      add(statement, "value", parseExpression());
    if (keyword == "assert" && accept(":"))
      add(statement, "message", parseExpression());
    expect(";");
  }
  return end(std::move(statement));
}

Node Grammar::parseFor() {
  Node loop = begin(Kind::For);
  auto parseList = [&](std::string_view role, std::string_view closer) {
    for (bool more = !at(closer); more; more = accept(","))
      add(loop, role, parseExpression());
  };
  expect("for");
  expect("(");
  startsVariable() ? parseLocals(loop, "init") : parseList("init", ";");
  if (accept(":")) {
    add(loop, "items", parseExpression());
  } else {
    expect(";");
    if (!at(";"))
      add(loop, "test", parseExpression());
    expect(";");
    parseList("update", ")");
  }
  expect(")");
  parseStatement(loop, "body");
  return end(std::move(loop));
}

void Grammar::parseTry(Node &statement) {
  if (accept("(")) {
    do
      startsVariable() ? parseLocals(statement, "resource")
                       : add(statement, "resource", parseExpression());
    while (accept(";") && !at(")"));
    expect(")");
  }
  add(statement, "body", parseBlock());
  while (accept("catch")) {
    expect("(");
    Node caught = begin(Kind::Variable);
    parseModifiers(caught);
    do
      add(caught, "type", parseType());
    while (accept("|"));
    name(caught);
    add(statement, "catch", end(std::move(caught)));
    expect(")");
    add(statement, "handler", parseBlock());
  }
  if (accept("finally"))
    add(statement, "finally", parseBlock());
}

Node Grammar::parsePattern() {
  Nesting nesting(*this);
  Node pattern = begin(Kind::Variable);
  parseModifiers(pattern);
  add(pattern, "type", parseType());
  if (accept("(")) {
    for (bool more = !at(")"); more; more = accept(","))
      add(pattern, "part", parsePattern());
    expect(")");
  } else if (isName(next)) {
    name(pattern);
  }
  return end(std::move(pattern));
}

Node Grammar::parseSwitch() {
  Node choice = begin(Kind::Switch);
  expect("switch");
  add(choice, "subject", parseCondition());
  expect("{");
  while (!accept("}")) {
    if (!at("case") && !at("default")) {
      parseStatement(choice, "statement");
      continue;
    }
    {
      llvm::SaveAndRestore labelled(isInLabel, true);
      for (bool more = take() == "case"; more; more = accept(",")) {
        Skipped type = skipType(skipModifiers(next));
        if (!accept("default"))
          add(choice, "case",
              type && (isName(*type) || is(*type, "(")) ? parsePattern() : parseConditional());
      }
      if (accept("when"))
        add(choice, "guard", parseConditional());
    }
    if (!accept("->"))
      expect(":");
  }
  return end(std::move(choice));
}

} // namespace tilescope::syntax::java
