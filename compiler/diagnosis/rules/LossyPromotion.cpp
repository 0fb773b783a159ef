#include "compiler/diagnosis/Review.h"

namespace tilescope::diagnosis {
namespace {

using namespace typed;

void check(Review &review) {
  review.forEach<CastOp>([&](CastOp cast) {
    if (!isImplicit(cast) || cast.getReason() != CastReason::Promotion ||
        dtypeOf(cast) != DType::Fp16)
      return;
    mlir::Value input = cast.getInput();
    DType from = dtypeOf(input);
    Range range = review.rangeOf(input);
    if (holdsAll(DType::Fp16, from) || range.fits(DType::Fp16))
      return;
    mlir::Value partner = partnerOf(cast);
    bool isGuessed = review.restsOnGuess(input) || (partner && review.restsOnGuess(partner));
    bool isSure =
        isFloat(from) || range.reachesHigh || range.basis.hasUnknown || range.basis.hasOpenGrid;
    review
        .report(warningIf(isSure && !isGuessed), cast,
                format("{0} is {1} and meets an fp16, so it becomes fp16, where {2}",
                       review.quote(cast), nameOf(from),
                       isFloat(from) ? "values past 65504 are inf and those under 6e-8 are 0"
                       : range.magnitude() <= highestOf(DType::Fp16)
                           ? "integers past 2048 are rounded"
                           : "integers past 2048 are rounded and those past 65504 are inf"))
        .converts(cast)
        .becauseOfCast(cast)
        .offer("compute in fp32", review.rewrite().cast(review.nodeOf(cast), DType::Fp32));
  });
}

} // namespace

const Rule lossyPromotion{"lossy-promotion",
                          Severity::Warning,
                          "An operand is promoted to fp16, which cannot hold it.",
                          "fp16 wins over bf16 and over integers of any width. The rule is quiet "
                          "where the integer's range stays within 2048.",
                          {"x_ptr=*fp16 count_ptr=*i32", R"(i = tl.arange(0, 128)
total = tl.load(x_ptr + i) * tl.load(count_ptr + i)  # <-
tl.store(x_ptr + i, total))"},
                          check,
                          Mark::Narrowing};

} // namespace tilescope::diagnosis
