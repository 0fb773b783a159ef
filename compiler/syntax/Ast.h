#pragma once

// Python's syntax tree. Kinds, fields and spans are those of CPython's `ast` module.
//
//   switch (expr.kind) { case Kind::Name: return lookUp(expr.as<Name>().id); ... }
//
// Nodes and the text in them belong to their `Tree`. A pointer is null only where a comment says
// so.

#include "compiler/support/Diagnostic.h"

#include "llvm/ADT/APInt.h"
#include "llvm/Support/Allocator.h"

#include <optional>
#include <span>
#include <string_view>
#include <vector>

namespace tilescope::syntax {

// clang-format off
enum class Kind : uint8_t {
  // Statements.
  FunctionDef, ClassDef, Return, Delete, Assign, TypeAlias, AugAssign, AnnAssign, For, While, If,
  With, Match, Raise, Try, Assert, Import, ImportFrom, Global, Nonlocal, ExprStmt, Pass, Break,
  Continue, BrokenStmt,
  // Expressions.
  BoolOp, NamedExpr, BinOp, UnaryOp, Lambda, IfExp, Dict, Set, ListComp, SetComp, DictComp,
  GeneratorExp, Await, Yield, YieldFrom, Compare, Call, FormattedValue, JoinedStr, Constant,
  Attribute, Subscript, Starred, Name, List, Tuple, Slice,
  // Patterns.
  MatchValue, MatchSingleton, MatchSequence, MatchMapping, MatchClass, MatchStar, MatchAs, MatchOr,
  // Parts of the above.
  Parameter, Keyword, Alias, WithItem, Comprehension, ExceptHandler, MatchCase, TypeParam,
};

enum class BoolOperator : uint8_t { And, Or };
enum class BinaryOperator : uint8_t {
  Add, Sub, Mult, MatMult, Div, Mod, Pow, LShift, RShift, BitOr, BitXor, BitAnd, FloorDiv,
};
enum class UnaryOperator : uint8_t { Invert, Not, UAdd, USub };
enum class CompareOperator : uint8_t { Eq, NotEq, Lt, LtE, Gt, GtE, Is, IsNot, In, NotIn };
// clang-format on

/// As in the source: `//`, `not in`.
std::string_view spellingOf(BoolOperator op);
std::string_view spellingOf(BinaryOperator op);
std::string_view spellingOf(UnaryOperator op);
std::string_view spellingOf(CompareOperator op);
/// The enumerator's name: `BinOp`.
std::string_view nameOf(Kind kind);

struct Node {
  Kind kind{};
  /// The levels of nodes under this one.
  uint16_t height = 0;
  Span span;

  template <typename T>
  bool is() const {
    return kind == T::nodeKind;
  }
  template <typename T>
  const T &as() const {
    assert(is<T>());
    return static_cast<const T &>(*this);
  }
  /// Null if the node is of another kind.
  template <typename T>
  const T *getIf() const {
    return is<T>() ? &as<T>() : nullptr;
  }
};

struct Stmt : Node {};
struct Expr : Node {};
struct Pattern : Node {};

template <Kind K, typename Base>
struct NodeOf : Base {
  static constexpr Kind nodeKind = K;
};

template <typename T>
using Nodes = std::span<const T *const>;
using Block = Nodes<Stmt>;
/// Empty where the source has none.
using Identifier = std::string_view;

// Parts.

struct Parameter : NodeOf<Kind::Parameter, Node> {
  enum class Passing : uint8_t { PositionalOnly, Ordinary, VarPositional, KeywordOnly, VarKeyword };
  Passing passing = Passing::Ordinary;
  Identifier name;
  Span nameSpan;
  /// Both may be null. The node's span takes in the annotation and not the default.
  const Expr *annotation = nullptr;
  const Expr *defaultValue = nullptr;
};

/// `name=value` in a call, or `**value` with no name.
struct Keyword : NodeOf<Kind::Keyword, Node> {
  Identifier name;
  const Expr *value = nullptr;
};

struct Alias : NodeOf<Kind::Alias, Node> {
  /// Dotted, or `*`.
  Identifier name;
  Identifier asName;
};

struct WithItem : NodeOf<Kind::WithItem, Node> {
  const Expr *context = nullptr;
  /// May be null.
  const Expr *target = nullptr;
};

struct Comprehension : NodeOf<Kind::Comprehension, Node> {
  const Expr *target = nullptr;
  const Expr *iter = nullptr;
  Nodes<Expr> ifs;
  bool isAsync = false;
};

struct ExceptHandler : NodeOf<Kind::ExceptHandler, Node> {
  /// May be null.
  const Expr *type = nullptr;
  Identifier name;
  Block body;
};

struct MatchCase : NodeOf<Kind::MatchCase, Node> {
  const Pattern *pattern = nullptr;
  /// May be null.
  const Expr *guard = nullptr;
  Block body;
};

struct TypeParam : NodeOf<Kind::TypeParam, Node> {
  enum class Form : uint8_t { TypeVar, TypeVarTuple, ParamSpec };
  Form form = Form::TypeVar;
  Identifier name;
  /// May be null.
  const Expr *bound = nullptr;
};

// Expressions.

struct BoolOp : NodeOf<Kind::BoolOp, Expr> {
  BoolOperator op{};
  Nodes<Expr> values;
};

struct NamedExpr : NodeOf<Kind::NamedExpr, Expr> {
  const Expr *target = nullptr;
  const Expr *value = nullptr;
};

struct BinOp : NodeOf<Kind::BinOp, Expr> {
  const Expr *left = nullptr;
  BinaryOperator op{};
  const Expr *right = nullptr;
};

struct UnaryOp : NodeOf<Kind::UnaryOp, Expr> {
  UnaryOperator op{};
  const Expr *operand = nullptr;
};

struct Lambda : NodeOf<Kind::Lambda, Expr> {
  Nodes<Parameter> parameters;
  const Expr *body = nullptr;
};

struct IfExp : NodeOf<Kind::IfExp, Expr> {
  const Expr *test = nullptr;
  const Expr *body = nullptr;
  const Expr *orElse = nullptr;
};

struct Dict : NodeOf<Kind::Dict, Expr> {
  /// A null key stands for `**value`.
  Nodes<Expr> keys;
  Nodes<Expr> values;
};

template <Kind K>
struct Display : NodeOf<K, Expr> {
  Nodes<Expr> elements;
};
using Set = Display<Kind::Set>;
using List = Display<Kind::List>;
using Tuple = Display<Kind::Tuple>;

template <Kind K>
struct Comprehending : NodeOf<K, Expr> {
  const Expr *element = nullptr;
  Nodes<Comprehension> generators;
};
using ListComp = Comprehending<Kind::ListComp>;
using SetComp = Comprehending<Kind::SetComp>;
using GeneratorExp = Comprehending<Kind::GeneratorExp>;

struct DictComp : NodeOf<Kind::DictComp, Expr> {
  const Expr *key = nullptr;
  const Expr *value = nullptr;
  Nodes<Comprehension> generators;
};

template <Kind K, typename Base = Expr>
struct Holder : NodeOf<K, Base> {
  /// Null in a bare `yield` or `return`.
  const Expr *value = nullptr;
};
using Await = Holder<Kind::Await>;
using Yield = Holder<Kind::Yield>;
using YieldFrom = Holder<Kind::YieldFrom>;
using Starred = Holder<Kind::Starred>;

struct Compare : NodeOf<Kind::Compare, Expr> {
  const Expr *left = nullptr;
  std::span<const CompareOperator> ops;
  Nodes<Expr> comparators;
};

struct Call : NodeOf<Kind::Call, Expr> {
  const Expr *func = nullptr;
  /// `*values` is a `Starred`.
  Nodes<Expr> args;
  Nodes<Keyword> keywords;
};

/// An f-string: string `Constant`s and `FormattedValue`s.
struct JoinedStr : NodeOf<Kind::JoinedStr, Expr> {
  Nodes<Expr> values;
};

struct FormattedValue : NodeOf<Kind::FormattedValue, Expr> {
  const Expr *value = nullptr;
  /// `s`, `r`, `a`, or 0 for none.
  char conversion = 0;
  /// May be null.
  const JoinedStr *formatSpec = nullptr;
};

struct Constant : NodeOf<Kind::Constant, Expr> {
  enum class Type : uint8_t { None, True, False, Ellipsis, Int, Float, Imaginary, Str, Bytes };
  Type type = Type::None;
  /// A string, decoded (to UTF-8, unless it is bytes). A number as written, less its underscores.
  std::string_view text;

  /// Of an `Int`. At least 64 bits wide, and the top bit is clear, so it reads the same signed.
  llvm::APInt integer() const;
  /// Of a `Float` or an `Imaginary`: the nearest double.
  double real() const;
};

struct Attribute : NodeOf<Kind::Attribute, Expr> {
  const Expr *value = nullptr;
  Identifier attr;
};

struct Subscript : NodeOf<Kind::Subscript, Expr> {
  const Expr *value = nullptr;
  /// Several indices make a `Tuple`.
  const Expr *slice = nullptr;
};

struct Name : NodeOf<Kind::Name, Expr> {
  Identifier id;
};

struct Slice : NodeOf<Kind::Slice, Expr> {
  /// Each may be null.
  const Expr *lower = nullptr;
  const Expr *upper = nullptr;
  const Expr *step = nullptr;
};

// Patterns.

using MatchValue = Holder<Kind::MatchValue, Pattern>;
/// `value` is the `Constant` None, True or False.
using MatchSingleton = Holder<Kind::MatchSingleton, Pattern>;

template <Kind K>
struct PatternList : NodeOf<K, Pattern> {
  Nodes<Pattern> patterns;
};
using MatchSequence = PatternList<Kind::MatchSequence>;
using MatchOr = PatternList<Kind::MatchOr>;

struct MatchMapping : NodeOf<Kind::MatchMapping, Pattern> {
  Nodes<Expr> keys;
  Nodes<Pattern> patterns;
  Identifier rest;
};

struct MatchClass : NodeOf<Kind::MatchClass, Pattern> {
  const Expr *cls = nullptr;
  Nodes<Pattern> patterns;
  std::span<const Identifier> keywordNames;
  Nodes<Pattern> keywordPatterns;
};

struct MatchStar : NodeOf<Kind::MatchStar, Pattern> {
  Identifier name;
};

/// `pattern as name`; a bare `name` has no pattern, and `_` has neither.
struct MatchAs : NodeOf<Kind::MatchAs, Pattern> {
  const Pattern *pattern = nullptr;
  Identifier name;
};

// Statements.

/// The span starts at `def`, after the decorators.
struct FunctionDef : NodeOf<Kind::FunctionDef, Stmt> {
  Identifier name;
  Span nameSpan;
  Nodes<TypeParam> typeParams;
  /// In source order.
  Nodes<Parameter> parameters;
  /// May be null.
  const Expr *returns = nullptr;
  Block body;
  Nodes<Expr> decorators;
  bool isAsync = false;
  /// A syntax error lies in the decorators, the header or the body; this is the first one's index
  /// in `Tree::errors`. The other fields hold what could be read.
  std::optional<unsigned> error;
};

struct ClassDef : NodeOf<Kind::ClassDef, Stmt> {
  Identifier name;
  Nodes<TypeParam> typeParams;
  Nodes<Expr> bases;
  Nodes<Keyword> keywords;
  Block body;
  Nodes<Expr> decorators;
};

using Return = Holder<Kind::Return, Stmt>;
using ExprStmt = Holder<Kind::ExprStmt, Stmt>;

struct Delete : NodeOf<Kind::Delete, Stmt> {
  Nodes<Expr> targets;
};

struct Assign : NodeOf<Kind::Assign, Stmt> {
  Nodes<Expr> targets;
  const Expr *value = nullptr;
};

struct TypeAlias : NodeOf<Kind::TypeAlias, Stmt> {
  const Expr *name = nullptr;
  Nodes<TypeParam> typeParams;
  const Expr *value = nullptr;
};

struct AugAssign : NodeOf<Kind::AugAssign, Stmt> {
  const Expr *target = nullptr;
  BinaryOperator op{};
  const Expr *value = nullptr;
};

struct AnnAssign : NodeOf<Kind::AnnAssign, Stmt> {
  const Expr *target = nullptr;
  const Expr *annotation = nullptr;
  /// May be null.
  const Expr *value = nullptr;
};

struct For : NodeOf<Kind::For, Stmt> {
  const Expr *target = nullptr;
  const Expr *iter = nullptr;
  Block body;
  Block orElse;
  bool isAsync = false;
};

/// An `elif` is an `If` alone in `orElse`.
template <Kind K>
struct Conditional : NodeOf<K, Stmt> {
  const Expr *test = nullptr;
  Block body;
  Block orElse;
};
using While = Conditional<Kind::While>;
using If = Conditional<Kind::If>;

struct With : NodeOf<Kind::With, Stmt> {
  Nodes<WithItem> items;
  Block body;
  bool isAsync = false;
};

struct Match : NodeOf<Kind::Match, Stmt> {
  const Expr *subject = nullptr;
  Nodes<MatchCase> cases;
};

struct Raise : NodeOf<Kind::Raise, Stmt> {
  /// Both may be null.
  const Expr *exception = nullptr;
  const Expr *cause = nullptr;
};

struct Try : NodeOf<Kind::Try, Stmt> {
  Block body;
  Nodes<ExceptHandler> handlers;
  Block orElse;
  Block finalBody;
  /// The handlers are `except*`.
  bool isStar = false;
};

struct Assert : NodeOf<Kind::Assert, Stmt> {
  const Expr *test = nullptr;
  /// May be null.
  const Expr *message = nullptr;
};

struct Import : NodeOf<Kind::Import, Stmt> {
  Nodes<Alias> names;
};

struct ImportFrom : NodeOf<Kind::ImportFrom, Stmt> {
  Identifier module;
  Nodes<Alias> names;
  /// The number of leading dots.
  int level = 0;
};

template <Kind K>
struct Declaration : NodeOf<K, Stmt> {
  std::span<const Identifier> names;
};
using Global = Declaration<Kind::Global>;
using Nonlocal = Declaration<Kind::Nonlocal>;

using Pass = NodeOf<Kind::Pass, Stmt>;
using Break = NodeOf<Kind::Break, Stmt>;
using Continue = NodeOf<Kind::Continue, Stmt>;

/// Text that is not a statement, with the block under it if it has one.
struct BrokenStmt : NodeOf<Kind::BrokenStmt, Stmt> {
  /// An index in `Tree::errors`.
  unsigned error = 0;
  /// What could be read of the block.
  Block body;
};

/// A parsed file or expression. It keeps no pointer to its source, and moving it moves no node.
struct Tree {
  Block body;
  /// Set by `parseExpression` instead of `body`; null if there are errors.
  const Expr *expression = nullptr;
  /// In source order.
  std::vector<Diagnostic> errors;
  llvm::BumpPtrAllocator storage;
};

} // namespace tilescope::syntax
