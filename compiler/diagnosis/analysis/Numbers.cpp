#include "compiler/diagnosis/analysis/Numbers.h"

#include "compiler/dialects/typed/Typed.h"
#include "compiler/support/FloatSemantics.h"

#include <charconv>

namespace tilescope::diagnosis {
namespace {

using llvm::APFloat;

Real powerOfTwo(int exponent) { return std::ldexp(Real(1), exponent); }

} // namespace

Real lowestOf(DType dtype) {
  if (isFloat(dtype))
    return -highestOf(dtype);
  return isSignedInteger(dtype) ? -powerOfTwo(bitWidth(dtype) - 1) : 0;
}

Real highestOf(DType dtype) {
  if (isFloat(dtype))
    return APFloat::getLargest(semanticsOf(dtype)).convertToDouble();
  return powerOfTwo(bitWidth(dtype) - (isSignedInteger(dtype) ? 1 : 0)) - 1;
}

int precisionOf(DType dtype) {
  return static_cast<int>(APFloat::semanticsPrecision(semanticsOf(dtype)));
}

Real smallestNormalOf(DType dtype) {
  return powerOfTwo(APFloat::semanticsMinExponent(semanticsOf(dtype)));
}

bool holdsAll(DType to, DType from) {
  if (isInteger(to))
    return isInteger(from) && lowestOf(to) <= lowestOf(from) && highestOf(from) <= highestOf(to);
  if (isInteger(from))
    return highestOf(from) <= lastExactInteger(to);
  return precisionOf(from) <= precisionOf(to) && highestOf(from) <= highestOf(to);
}

Real roundedTo(DType dtype, Real number) {
  APFloat value(static_cast<double>(number));
  bool isInexact = false;
  value.convert(semanticsOf(dtype), APFloat::rmNearestTiesToEven, &isInexact);
  return value.isNaN() && !std::isnan(number) ? std::copysign(infinity, number)
                                              : value.convertToDouble();
}

bool holds(DType dtype, Real number) {
  if (isFloat(dtype))
    return std::isfinite(number) ? roundedTo(dtype, number) == number : !isFp8(dtype);
  return number == std::trunc(number) && lowestOf(dtype) <= number && number <= highestOf(dtype);
}

std::optional<DType> narrowestInteger(Real low, Real high) {
  using enum DType;
  for (DType dtype : {U8, I8, U16, I16, U32, I32, U64, I64})
    if (lowestOf(dtype) <= low && high <= highestOf(dtype))
      return dtype;
  return std::nullopt;
}

Real numberOf(mlir::TypedAttr constant) {
  if (auto real = llvm::dyn_cast<mlir::FloatAttr>(constant))
    return real.getValueAsDouble();
  llvm::APInt bits = llvm::cast<mlir::IntegerAttr>(constant).getValue();
  return constant.getType().isSignedInteger() ? Real(bits.getSExtValue())
                                              : Real(bits.getZExtValue());
}

mlir::TypedAttr constantOf(mlir::Type type, Real number) {
  if (llvm::isa<mlir::FloatType>(type))
    return mlir::FloatAttr::get(type, static_cast<double>(number));
  uint64_t bits = number < 0 ? static_cast<uint64_t>(static_cast<int64_t>(number))
                             : static_cast<uint64_t>(number);
  return mlir::IntegerAttr::get(type, llvm::APInt(64, bits).trunc(type.getIntOrFloatBitWidth()));
}

std::string spellNumber(Real number) {
  std::array<char, 64> text{};
  bool isWhole = number == std::trunc(number) && std::abs(number) <= powerOfTwo(64);
  char *end = isWhole
                  ? std::to_chars(text.begin(), text.end(), number, std::chars_format::fixed).ptr
                  : std::to_chars(text.begin(), text.end(), static_cast<double>(number)).ptr;
  return {text.begin(), end};
}

} // namespace tilescope::diagnosis
