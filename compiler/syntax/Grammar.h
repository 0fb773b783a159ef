#pragma once

// The recursive-descent parser behind Parser.h. A rule that fails throws `Error` while the cursor
// is still in the offending line, and the statement around it recovers.

#include "compiler/support/SourceFile.h"
#include "compiler/syntax/Ast.h"
#include "compiler/syntax/Lexer.h"

#include "llvm/ADT/SmallVector.h"

namespace tilescope::syntax {

class Grammar {
public:
  Grammar(const SourceFile &file, Tree &tree);

  Block module();
  const Expr *loneExpression();

private:
  template <typename T>
  using Gathered = llvm::SmallVector<const T *, 4>;

  /// Counts levels of recursion for as long as it lives.
  class Nesting {
  public:
    Nesting(Grammar &grammar, int &depth, int limit, int levels = 1);
    ~Nesting() { depth -= levels; }

  private:
    int &depth;
    int levels;
  };
  static constexpr int maxExpressionDepth = 400;
  static constexpr int maxStatementDepth = 200;

  // Tokens and nodes: Parser.cpp.

  const Token &token() const { return line.tokens[index]; }
  const Token &peek() const { return line.tokens[std::min(index + 1, line.tokens.size() - 1)]; }
  Position here() const { return token().begin; }
  bool at(std::string_view symbol) const { return token().is(symbol); }
  bool at(TokenKind kind) const { return token().kind == kind; }
  bool atName(std::string_view name) const { return at(TokenKind::Name) && token().text == name; }
  const Token &take() {
    lastEnd = token().end;
    return line.tokens[index++];
  }
  bool accept(std::string_view symbol) {
    bool found = at(symbol);
    if (found)
      take();
    return found;
  }
  void expect(std::string_view symbol);
  /// Takes the bracket that ends a list with commas.
  void close(std::string_view bracket);
  Identifier identifier(std::string_view what = "a name");
  void endLine();
  void nextLine();

  Span spanFrom(Position begin) const { return {path, begin, lastEnd}; }
  Span spanOf(const Token &token) const { return {path, token.begin, token.end}; }
  [[noreturn]] void fail(const Span &span, std::string message) const;
  [[noreturn]] void failExpecting(std::string_view what) const;

  template <typename T>
  T *start(Position begin) {
    T *node = new (tree.storage) T();
    node->kind = T::nodeKind;
    node->span = {path, begin, begin};
    return node;
  }
  template <typename T>
  T *start() {
    return start<T>(here());
  }
  /// Starts a node with the token that introduces it.
  template <typename T>
  T *startTaking() {
    return start<T>(take().begin);
  }
  template <typename T>
  T *finish(T *node) {
    measure(*node);
    return node;
  }
  void measure(Node &node) const;
  template <typename T, unsigned N>
  std::span<const T> keep(const llvm::SmallVector<T, N> &items) {
    T *copy = tree.storage.Allocate<T>(items.size());
    std::uninitialized_copy(items.begin(), items.end(), copy);
    return {copy, items.size()};
  }
  std::string_view keep(std::string_view text);

  // Blocks and recovery: Parser.cpp.

  Block suite();
  Block indentedBlock(Indentation header);
  void checkIndentation(Indentation &level, Indentation &tolerated);
  void statement(Gathered<Stmt> &into);
  unsigned report(Diagnostic error);
  unsigned skipBrokenLine(Diagnostic error);
  Block blockUnderBrokenLine(Indentation header);
  const Stmt *missing(const Span &span, std::string message);

  // CompoundStatements.cpp.

  /// Null if the line holds simple statements.
  const Stmt *compoundStatement();
  bool atClause(std::string_view keyword, Indentation statement) const;
  Block optionalClause(std::string_view keyword, Indentation statement);
  const Stmt *definition();
  const Stmt *functionDef(Nodes<Expr> decorators, size_t errorsBefore);
  const Stmt *classDef(Nodes<Expr> decorators);
  Nodes<TypeParam> typeParams();
  void parameters(Gathered<Parameter> &into, std::string_view closer);
  void checkParameter(const Parameter &parameter, const Gathered<Parameter> &earlier) const;
  const Stmt *ifStatement();
  const Stmt *whileStatement();
  const Stmt *forStatement();
  const Stmt *withStatement();
  Nodes<WithItem> withItems();
  const Stmt *tryStatement();

  // SimpleStatements.cpp.

  void simpleStatements(Gathered<Stmt> &into);
  const Stmt *simpleStatement();
  const Stmt *assignmentOrExpression();
  const Stmt *importStatement();
  const Stmt *importFrom();
  const Alias *alias(bool dotted);
  Identifier dottedName();
  template <typename T>
  const Stmt *declaration();
  const Expr *target();
  const Expr *targets();
  const Expr *checkTarget(const Expr *expr, std::string_view verb = "assign to") const;

  // Expressions.cpp.

  using ExprRule = const Expr *(Grammar::*)();
  bool atExpression() const;
  /// One `element`, or a tuple of them without brackets.
  const Expr *tupleOf(ExprRule element);
  const Expr *starExpressions() { return tupleOf(&Grammar::starExpression); }
  const Expr *yieldOrStarExpressions();
  const Expr *starred(ExprRule operand);
  const Expr *starExpression();
  const Expr *starNamedExpression();
  const Expr *namedExpression();
  const Expr *expression();
  const Expr *lambda();
  const Expr *boolOperation(BoolOperator op);
  const Expr *disjunction() { return boolOperation(BoolOperator::Or); }
  const Expr *inversion();
  const Expr *comparison();
  std::optional<CompareOperator> compareOperator();
  const Expr *binary(int minPrecedence);
  const Expr *bitwiseOr() { return binary(1); }
  const Expr *binOp(Position begin, const Expr *left, BinaryOperator op, const Expr *right);
  const Expr *factor();
  const Expr *power();
  const Expr *primary();
  const Expr *attribute(Position begin, const Expr *value);
  void arguments(Nodes<Expr> &args, Nodes<Keyword> &keywords);
  const Expr *slice();

  // Atoms.cpp.

  const Expr *atom();
  const Expr *name();
  const Expr *number();
  const Expr *parenthesized();
  template <typename DisplayNode, typename ComprehensionNode>
  const Expr *display(Position begin, const Expr *first, std::string_view closer);
  const Expr *braced();
  bool atComprehension() const { return at("for") || at("async"); }
  Nodes<Comprehension> comprehensions();

  // Strings.cpp.

  struct StringParts;
  const Expr *strings();
  void fStringParts(StringParts &parts, bool isRaw);
  void replacementField(StringParts &parts, bool isRaw);
  void endText(StringParts &parts);

  // Patterns.cpp.

  bool atMatchStatement() const;
  const Stmt *matchStatement();
  const MatchCase *matchCase();
  const Pattern *sequencePattern(std::string_view closer);
  const Pattern *pattern();
  const Pattern *closedPattern();
  const Pattern *mappingPattern();
  const Pattern *classPattern(const Expr *cls);
  const Expr *patternValue();

  Tree &tree;
  std::string_view path;
  Lexer lexer;
  LogicalLine line;
  size_t index = 0;
  Position lastEnd;
  int expressionDepth = 0;
  int statementDepth = 0;
};

} // namespace tilescope::syntax
