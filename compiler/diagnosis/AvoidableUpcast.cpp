// avoidable-upcast: a tile is widened only because a constant has a wider type of its own.
//
//   result = tl.maximum(pixels, 156)   # 156 counts as i32, and so u16 pixels become i32
//   amount = 156                       # plain assignment makes an i32 too
//   result = pixels + amount

#include "compiler/diagnosis/Rules.h"
#include "compiler/diagnosis/Upcasts.h"
#include "compiler/dialects/Shapes.h"
#include "compiler/support/Format.h"

namespace tilescope::diagnosis {
namespace {

using namespace typed;

/// Whether the constant could have been given the tile's type.
bool fits(ConstantOp constant, mlir::Type narrow) {
  if (auto real = llvm::dyn_cast<mlir::FloatAttr>(constant.getValue())) {
    auto type = llvm::dyn_cast<mlir::FloatType>(narrow);
    if (!type)
      return false;
    llvm::APFloat value = real.getValue();
    bool isInexact = false;
    auto status =
        value.convert(type.getFloatSemantics(), llvm::APFloat::rmNearestTiesToEven, &isInexact);
    return !(status & llvm::APFloat::opOverflow) && value.isZero() == real.getValue().isZero();
  }
  auto type = llvm::dyn_cast<mlir::IntegerType>(narrow);
  if (!type || type.getWidth() == 1)
    return false;
  llvm::APSInt value = llvm::cast<mlir::IntegerAttr>(constant.getValue()).getAPSInt();
  llvm::APSInt narrowed = value.extOrTrunc(type.getWidth());
  narrowed.setIsUnsigned(type.isUnsigned());
  return llvm::APSInt::isSameValue(value, narrowed);
}

/// Half-precision division is done in fp32 whatever the other operand is.
bool widensByItself(mlir::Operation *op, DType from) {
  auto binary = llvm::dyn_cast<BinaryOp>(op);
  return binary && isFloat(from) &&
         llvm::is_contained({BinaryKind::Div, BinaryKind::Rem}, binary.getKind());
}

/// The number from the source that the upcast's result is combined with, if it is to blame.
ConstantOp culpritOf(const Upcast &upcast) {
  CastOp cast = upcast.cast;
  if (cast.getReason() != CastReason::Promotion || !isTile(cast.getType()) || cast->use_empty())
    return {};
  mlir::Operation *user = *cast->user_begin();
  while (spreads(user) && !user->use_empty())
    user = *user->user_begin();
  if (!llvm::isa<BinaryOp, CompareOp, SelectOp>(user) || widensByItself(user, upcast.from))
    return {};
  for (mlir::Value operand : user->getOperands().take_back(2)) {
    auto constant = beforeSpreading(operand).getDefiningOp<ConstantOp>();
    if (constant && constant.getLiteral() &&
        fits(constant, mlir::getElementTypeOrSelf(cast.getInput())))
      return constant;
  }
  return {};
}

} // namespace

void findAvoidableUpcasts(const Subject &subject, Findings &findings) {
  for (const Upcast &upcast : upcastsOf(subject)) {
    ConstantOp constant = culpritOf(upcast);
    if (!constant)
      continue;
    Origin origin = originOf(constant.getLoc());
    bool isVariable = !origin.name.empty();
    std::string cause =
        isVariable ? format("plain assignment makes {0} an {1}", origin.name, nameOf(upcast.to))
                   : format("{0} counts as {1} here", *constant.getLiteral(), nameOf(upcast.to));
    Diagnostic finding = upcast.finding(
        Severity::Warning, rules::avoidableUpcast,
        format("{0}, so {1} is widened from {2} to {3}; a constant of type {2} would keep it {2}",
               cause, upcast.operand, nameOf(upcast.from), nameOf(upcast.to)));
    if (isVariable)
      finding.notes.insert(
          finding.notes.begin(),
          {origin.span(), format("{0} is assigned here; declared as tl.constexpr, it would adapt "
                                 "to a tile in arithmetic",
                                 origin.name)});
    findings.push_back(std::move(finding));
  }
}

} // namespace tilescope::diagnosis
