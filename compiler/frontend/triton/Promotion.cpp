#include "compiler/frontend/triton/Promotion.h"

namespace tilescope::frontend::triton {
namespace {

using enum DType;
using Types = const OperandTypes &;
using Result = std::optional<DType>;

struct Row {
  ConversionRule rule;
  bool (*applies)(Types);
  Result (*result)(Types);
};

/// Booleans, then integers, then floats.
int kindOf(DType dtype) { return dtype == I1 ? 0 : isInteger(dtype) ? 1 : 2; }
bool either(Types t, DType dtype) { return t.a == dtype || t.b == dtype; }
bool isHalf(DType dtype) { return dtype == Fp16 || dtype == Bf16; }
DType strongOf(Types t) { return t.aIsWeak ? t.b : t.a; }
DType widerOf(Types t) { return bitWidth(t.a) > bitWidth(t.b) ? t.a : t.b; }
bool signsDiffer(Types t) { return isSignedInteger(t.a) != isSignedInteger(t.b); }

bool literalYields(Types t) {
  return t.aIsWeak != t.bIsWeak && kindOf(t.aIsWeak ? t.a : t.b) <= kindOf(strongOf(t));
}

bool dividesHalves(Types t) {
  if (!t.divides || literalYields(t))
    return t.divides && isHalf(strongOf(t));
  return (either(t, Fp16) || (t.a == Bf16 && t.b == Bf16)) && !either(t, Fp32) && !either(t, Fp64);
}

template <DType Fixed>
Result always(Types) {
  return Fixed;
}
Result refused(Types) { return std::nullopt; }

// The first row that applies decides.
constexpr Row table[] = {
    {{"half-division", "`/` and `%` compute fp16 and bf16 in fp32."}, dividesHalves, always<Fp32>},
    {{"weak-literal", "In arithmetic and `where`, a literal takes the other operand's dtype unless "
                      "it is of a higher kind, in the order bool, integer, float."},
     literalYields,
     [](Types t) -> Result { return strongOf(t); }},
    {{"fp64-wins", "If either operand is fp64, both are."},
     [](Types t) { return either(t, Fp64); },
     always<Fp64>},
    {{"fp32-wins", "If either operand is fp32 and neither is fp64, both are fp32."},
     [](Types t) { return either(t, Fp32); },
     always<Fp32>},
    {{"fp16-wins", "fp16 with bf16, fp8 or any integer gives fp16."},
     [](Types t) { return either(t, Fp16); },
     always<Fp16>},
    {{"same-dtype", "Operands of one dtype keep it."},
     [](Types t) { return t.a == t.b; },
     [](Types t) -> Result { return t.a; }},
    {{"bf16-mixed", "bf16 with fp8 or any integer gives fp32."},
     [](Types t) { return either(t, Bf16); },
     always<Fp32>},
    {{"fp8-mixed", "Two different fp8 types give fp16."},
     [](Types t) { return isFp8(t.a) && isFp8(t.b); },
     always<Fp16>},
    {{"fp8-with-integer", "fp8 does not combine with an integer, so one of them needs a cast."},
     [](Types t) { return isFp8(t.a) || isFp8(t.b); },
     refused},
    {{"mixed-sign-division", "`/`, `//` and `%` do not combine a signed integer with an unsigned "
                             "one, so one of them needs a cast."},
     [](Types t) { return t.divides && signsDiffer(t); },
     refused},
    {{"wider-integer", "Of two integers of different widths, the wider one's dtype is used."},
     [](Types t) { return bitWidth(t.a) != bitWidth(t.b); },
     [](Types t) -> Result { return widerOf(t); }},
    {{"unsigned-wins", "Of a signed and an unsigned integer of one width, the unsigned one's dtype "
                       "is used."},
     [](Types) { return true; },
     [](Types t) { return integerDType(bitWidth(t.a), false); }},
};

} // namespace

Promotion promote(const OperandTypes &operands) {
  const Row *row = llvm::find_if(table, [&](const Row &each) { return each.applies(operands); });
  return {row->result(operands), &row->rule};
}

std::vector<ConversionRule> allRules() {
  std::vector<ConversionRule> rules;
  for (const Row &row : table)
    rules.push_back(row.rule);
  rules.insert(rules.end(), {rule::typedLiteral, rule::trueDivision, rule::bf16Builtin,
                             rule::narrowExtremum, rule::narrowSum, rule::unsignedOffset,
                             rule::loopBounds, rule::loadPadding, rule::storedValue});
  return rules;
}

} // namespace tilescope::frontend::triton
