#include "compiler/diagnosis/Catalogue.h"

namespace tilescope::diagnosis {

std::span<const Rule *const> catalogue() {
  // clang-format off
  static constexpr const Rule *rules[] = {
      &literalOverflow, &literalUnderflow, &lostDoublePrecision, &literalRounding,
      &booleanArithmetic, &lateCast, &offsetOverflow, &mixedSignedness, &integerWrap,
      &truncatingDivision, &trueDivision,
      &lowPrecisionSum, &lowPrecisionAccumulator, &tf32Dot, &fp8Accumulation,
      &versionDependent,
      &accidentalFp64, &lossyPromotion, &narrowingStore, &avoidableUpcast, &roundTrip,
      &implicitUpcast,
      &globalConstant, &specializedArgument, &changedType, &lostConstexpr, &missingConversion,
      &operandTypes,
      &guessedArguments};
  // clang-format on
  return rules;
}

const Rule *findRule(std::string_view name) {
  auto found = std::ranges::find(catalogue(), name, &Rule::name);
  return found == catalogue().end() ? nullptr : *found;
}

} // namespace tilescope::diagnosis
