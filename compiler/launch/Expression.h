#pragma once

// The arithmetic of arguments, shapes and grids: `cdiv(M * N, BLOCK)`, `x.stride(0)`. It has
// Python's syntax and meaning, and can call nothing but the few functions named here.

#include "compiler/launch/Launch.h"
#include "compiler/support/Diagnostic.h"
#include "compiler/support/SourceFile.h"
#include "compiler/syntax/Ast.h"

namespace tilescope::launch {

/// Throws an `Error` about what the user wrote.
[[noreturn]] void reject(std::string message);

/// The text is Python, but uses a name or a form that arithmetic does not know.
struct NotArithmetic : Error {
  explicit NotArithmetic(std::string message) : Error(rules::badInput, {}, std::move(message)) {}
};

/// One parsed expression. The constructor throws if the text is not one.
class Expression {
public:
  explicit Expression(std::string_view text);

  const syntax::Expr &root() const { return *tree.expression; }
  std::string textOf(const syntax::Node &node) const;
  /// The text of each element of `node` if it is a tuple, or else of `node` itself.
  std::vector<std::string> itemsOf(const syntax::Expr &node) const;

private:
  SourceFile source;
  syntax::Tree tree;
};

/// What names mean.
class Scope {
public:
  virtual ~Scope() = default;
  virtual std::optional<Number> number(const std::string &name) = 0;
  virtual std::optional<ArrayArgument> array(const std::string &name) = 0;
};

Number evaluate(std::string_view text, Scope &scope);
int64_t evaluateInteger(std::string_view text, Scope &scope);
double evaluateReal(std::string_view text, Scope &scope);

/// As Python prints it, so that a float stays a float when it is read back.
std::string spell(const Number &number);

} // namespace tilescope::launch
