#pragma once

// Triton 3.6's rules for implicit conversions. Each is stated once, here or in Promotion.cpp.

#include "compiler/frontend/ConversionRules.h"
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
  const ConversionRule *rule;
};

/// The dtype in which a binary operation is computed.
Promotion promote(const OperandTypes &operands);

/// The rules that a single builtin or statement applies.
namespace rule {
inline constexpr ConversionRule typedLiteral{
    "typed-literal",
    "In comparisons, `maximum`, `minimum` and `clamp` a literal keeps its own type, usually i32 or "
    "fp32, and the other operand is promoted to meet it."};
inline constexpr ConversionRule trueDivision{
    "true-division", "`/` on integers converts both to fp32, whatever their width."};
inline constexpr ConversionRule bf16Builtin{
    "bf16-builtin", "`maximum`, `minimum`, `clamp`, `max`, `min`, `argmax`, `argmin`, `cumsum` and "
                    "`cumprod` compute bf16 in fp32."};
inline constexpr ConversionRule narrowExtremum{
    "narrow-extremum",
    "Without indices, `max` and `min` widen anything under 32 bits to fp32 or i32 first."};
inline constexpr ConversionRule narrowSum{
    "narrow-sum", "`sum` and `cumsum` widen integers under 32 bits to i32, or to u32 if unsigned, "
                  "unless given a `dtype`."};
inline constexpr ConversionRule unsignedOffset{
    "unsigned-offset", "An unsigned offset is extended to 64 bits before it moves a pointer."};
inline constexpr ConversionRule loopBounds{
    "loop-bounds", "A loop's start, end and step are promoted to one integer type, which its "
                   "counter has too."};
inline constexpr ConversionRule loadPadding{
    "load-padding", "A load's `other` is converted to the dtype that the pointer points to."};
inline constexpr ConversionRule storedValue{
    "stored-value",
    "A stored value is converted to the dtype that the pointer points to, with no check of range."};
} // namespace rule

std::vector<ConversionRule> allRules();

} // namespace tilescope::frontend::triton
