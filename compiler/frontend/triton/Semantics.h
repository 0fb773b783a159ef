#pragma once

// What Triton does to values before it emits an op: how literals get types, which casts exist,
// how operands meet, and what the operators mean.

#include "compiler/frontend/kernel/Builder.h"
#include "compiler/frontend/triton/Promotion.h"
#include "compiler/support/Diagnostic.h"
#include "compiler/syntax/Ast.h"

namespace tilescope::frontend::triton {

inline constexpr int64_t maxTileElements = 1 << 20;

/// How an operation treats its two operands.
struct Meeting {
  /// For messages: "`+`", "`tl.maximum`".
  std::string operation;
  /// An operator other than a comparison, or `where`. Releases treat literals differently there.
  bool isArithmetic = true;
  bool divides = false;
};

/// What a kernel is compiled by and for.
struct Target {
  Release release = defaultRelease;
  /// 90 for sm_90.
  int capability = 90;
  int numWarps = 4;
  bool debug = false;
};

inline Conversion promotionBy(Rule rule) { return {typed::CastReason::Promotion, ruleName(rule)}; }
inline Conversion builtinsBy(Rule rule) { return {typed::CastReason::Builtin, ruleName(rule)}; }
inline Conversion forStoring() { return {typed::CastReason::Store, ruleName(Rule::StoredValue)}; }

class Semantics {
public:
  Semantics(Builder &builder, const Span &here, const Target &target)
      : builder(builder), target(target),
        checksOverflow(target.debug && follows(Rule::OverflowCheck)), here(here) {}

  Builder &builder;
  const Target target;
  /// Cleared around the code that debug mode does not check.
  bool checksOverflow;

  bool follows(Rule rule) const { return holds(rule, target.release); }
  /// "Triton 3.6".
  std::string releaseName() const { return "Triton " + std::string(numberOf(target.release)); }

  /// Triton refuses this too; or it does not, and the gap is ours.
  [[noreturn]] void refuse(std::string message, std::vector<RelatedNote> notes = {}) const;
  [[noreturn]] void unsupported(std::string message) const;

  // Compile-time operands. `role` names one in messages: "the axis".

  int64_t integerOf(const Operand &operand, std::string_view role) const;
  bool truthOf(const Operand &operand, std::string_view role) const;
  /// A dtype or a pointer type; of a block type, its elements.
  mlir::Type elementTypeOf(const Operand &operand) const;
  void checkAvailable(DType dtype) const;
  void checkShape(llvm::ArrayRef<int64_t> shape) const;

  // Run-time operands.

  /// A tile as it is, or a number in its own type.
  Term termOf(const Operand &operand) const;
  /// Refuses a compile-time value.
  Term tileOf(const Operand &operand, std::string_view role) const;
  /// A number made directly in `dtype`.
  Term literalAs(const Operand &number, DType dtype) const;
  DType numericType(const Term &term, std::string_view operation) const;
  /// `meetsTile` says that a scalar is about to be broadcast.
  Term cast(const Term &term, mlir::Type element, const Conversion &conversion,
            bool meetsTile = false);
  Term cast(const Term &term, DType dtype, const Conversion &conversion, bool meetsTile = false);
  Term bitcast(const Term &term, mlir::Type element);
  Term widenBf16(const Term &term);
  Term toCondition(const Term &term) { return cast(term, DType::I1, {}); }

  Shape commonShape(llvm::ArrayRef<int64_t> a, llvm::ArrayRef<int64_t> b) const;
  /// Broadcasts the terms to one shape.
  Tiles emitTogether(llvm::ArrayRef<Term> terms);
  /// Broadcasts to exactly `shape`, adding no axes to a tile.
  mlir::Value emitAs(const Term &term, llvm::ArrayRef<int64_t> shape);
  /// Gives two numbers one dtype.
  std::pair<Term, Term> meet(const Operand &a, const Operand &b, const Meeting &meeting);
  std::pair<Term, Term> meet(const Term &a, const Term &b, const Meeting &meeting);
  /// Gives three numbers one dtype, as `weak-everywhere` does: the tiles first, then the literals.
  std::vector<Term> meetAll(llvm::ArrayRef<Operand> operands, const Meeting &meeting);

  // Operators.cpp. At least one operand is a tile, except where a builtin stands for the operator.

  mlir::Value binary(syntax::BinaryOperator op, const Operand &left, const Operand &right);
  mlir::Value compare(syntax::CompareOperator op, const Operand &left, const Operand &right);
  mlir::Value unary(syntax::UnaryOperator op, const Operand &operand);
  mlir::Value logical(syntax::BoolOperator op, const Operand &left, const Operand &right);
  mlir::Value extremum(bool isMaximum, bool propagatesNan, const Operand &a, const Operand &b);
  /// `tile[None, :]`.
  mlir::Value subscript(mlir::Value tile, const Value &key);

private:
  [[noreturn]] void refuseRunTime(const Operand &operand, std::string_view role,
                                  std::string_view kind) const;
  Promotion promoted(const OperandTypes &types, const Meeting &meeting,
                     llvm::ArrayRef<Term> terms) const;
  /// A tile is converted, and a literal is made in the promoted dtype.
  Term convert(const Operand &operand, const Promotion &promotion);
  mlir::Value arithmetic(typed::BinaryKind kind, const Tiles &operands);
  mlir::Value negate(const Term &term);
  mlir::Value movePointer(const Term &pointer, const Term &offset, bool isBackward);
  mlir::Value shiftRight(const Tiles &operands, const Operand &left, const Operand &right);

  const Span &here;
};

/// The type that a literal has when nothing else decides. Nothing if it is too large for any.
std::optional<DType> ownTypeOf(const Value &number);

/// For a run-time value that an assignment made of a constant: a note that says so.
std::vector<RelatedNote> notesOnLostConstant(mlir::Value tile);

} // namespace tilescope::frontend::triton
