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
  /// A literal may take the other operand's dtype. Otherwise it keeps its own.
  bool hasWeakLiterals = true;
  bool divides = false;
};

class Semantics {
public:
  Semantics(Builder &builder, const Span &here, int capability)
      : builder(builder), capability(capability), here(here) {}

  Builder &builder;
  /// 90 for sm_90.
  const int capability;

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
  Term cast(const Term &term, mlir::Type element, const Conversion &conversion);
  Term cast(const Term &term, DType dtype, const Conversion &conversion);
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

  // Operators.cpp. At least one operand is a tile, except where a builtin stands for the operator.

  mlir::Value binary(syntax::BinaryOperator op, const Operand &left, const Operand &right);
  mlir::Value compare(syntax::CompareOperator op, const Operand &left, const Operand &right);
  mlir::Value unary(syntax::UnaryOperator op, const Operand &operand);
  mlir::Value logical(syntax::BoolOperator op, const Operand &left, const Operand &right);
  mlir::Value extremum(bool isMaximum, bool propagatesNan, const Term &a, const Term &b);
  /// `tile[None, :]`.
  mlir::Value subscript(mlir::Value tile, const Value &key);

private:
  [[noreturn]] void refuseRunTime(const Operand &operand, std::string_view role,
                                  std::string_view kind) const;
  Promotion promoted(const Term &a, bool aIsWeak, const Term &b, bool bIsWeak,
                     const Meeting &meeting) const;
  mlir::Value negate(const Term &term);
  mlir::Value movePointer(const Term &pointer, const Term &offset, bool isBackward);
  mlir::Value shiftRight(const Tiles &operands, const Operand &left, const Operand &right);

  const Span &here;
};

/// For a run-time value that an assignment made of a constant: a note that says so.
std::vector<RelatedNote> notesOnLostConstant(mlir::Value tile);

} // namespace tilescope::frontend::triton
