#pragma once

// The dtype in which two operands are combined.

#include "compiler/frontend/triton/Rules.h"
#include "compiler/support/DType.h"

namespace tilescope::frontend::triton {

/// The operands of a binary operation.
struct OperandTypes {
  DType a;
  DType b;
  /// A literal that may take the other operand's type. Its dtype here is its own.
  bool aIsWeak = false;
  bool bIsWeak = false;
  /// `/`, `//` or `%`.
  bool divides = false;
};

struct Promotion {
  /// Nothing if the rule refuses these operands; its explanation then says why.
  std::optional<DType> dtype;
  Rule rule;
};

Promotion promote(const OperandTypes &operands, Release release);

} // namespace tilescope::frontend::triton
