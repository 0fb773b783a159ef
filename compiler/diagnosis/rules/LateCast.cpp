#include "compiler/diagnosis/rules/Products.h"

namespace tilescope::diagnosis {
namespace {

using namespace typed;

/// A count of rows that is widened before it meets a stride: the cast is in time for that product.
bool isScaledAfterwards(CastOp cast) {
  return findUse(cast, [](mlir::OpOperand &use) {
    mlir::Operation *user = use.getOwner();
    if (asBinary(user, {BinaryKind::Mul, BinaryKind::Shl}))
      return Step::Found;
    return llvm::isa<BinaryOp, SelectOp>(user) ? Step::Follow : Step::Stop;
  });
}

/// For a product whose range is not known.
bool isInTime(Review &review, BinaryOp product, CastOp cast) {
  // A position that is masked against a 32-bit size fits as that size does.
  mlir::Value bound = boundOf(product);
  bool isBounded = bound && review.rangeOf(bound).fits(DType::I32) &&
                   (dtypeOf(bound) == DType::I32 || !review.rangeOf(bound).basis.hasGuess);
  return isBounded || isScaledAfterwards(cast) ||
         (review.rangeOf(product).basis.hasGuess && !review.feedsAddress(cast));
}

void checkIndex(Review &review, CastOp cast) {
  for (BinaryOp op : overflowsIn(review, cast.getInput())) {
    Range range = review.ranges->unwrapped(op);
    // A hash wraps on purpose.
    if (review.isReported(op) || isUnsignedInteger(dtypeOf(op)) ||
        (!isSettled(range) && isInTime(review, op, cast)))
      continue;
    Report report =
        review.report(Severity::Warning, op,
                      format("the cast to {0} comes too late: {1} is computed in i32, and {2}",
                             nameOf(dtypeOf(cast)), review.quote(op, "this product"),
                             isSettled(range) ? format("has wrapped by then, as it reaches {0}",
                                                       spellNumber(range.high))
                                              : "has wrapped by then if it reaches 2^31"));
    explainOverflow(review, op, report);
    report.because(spanOf(cast.getOperation()), "the cast only widens what is left");
    report.offer("cast an operand to i64 first", widenAtStart(review, op));
  }
}

void checkFloat(Review &review, CastOp cast) {
  BinaryOp op = asBinary(cast.getInput().getDefiningOp(), arithmeticKinds);
  if (!op || !op->hasOneUse() || !spanOf(cast.getOperation()).contains(spanOf(op.getOperation())) ||
      review.isReported(op))
    return;
  DType from = dtypeOf(op);
  bool mayOverflow = from == DType::Fp16 && op.getKind() == BinaryKind::Mul &&
                     !constantIn(op.getLhs()) && !constantIn(op.getRhs());
  const Node *node = review.nodeOf(op);
  review
      .report(warningIf(mayOverflow && !review.restsOnGuess(op)), op,
              format("the cast to {0} comes too late: {1} is computed in {2}, and has {3} by then",
                     nameOf(dtypeOf(cast)), review.quote(op, "this"), nameOf(from),
                     mayOverflow ? "been rounded, or become inf past 65504," : "been rounded"))
      .becauseOfType(op)
      .byRule(spanOf(node), "same-dtype")
      .because(spanOf(cast.getOperation()), "the cast only widens what is left")
      .offer(format("cast an operand to {0} first", nameOf(dtypeOf(cast))),
             review.rewrite().widen(node, 0, dtypeOf(cast)));
}

void check(Review &review) {
  review.forEach<CastOp>([&](CastOp cast) {
    if (cast.getReason() != CastReason::Written || !isNumber(cast) || !isNumber(cast.getInput()))
      return;
    DType from = dtypeOf(cast.getInput());
    DType to = dtypeOf(cast);
    if (isInteger(from) && isInteger(to) && bitWidth(from) == 32 && bitWidth(to) == 64)
      checkIndex(review, cast);
    else if (isHalf(from) && isFloat(to) && bitWidth(to) > 16)
      checkFloat(review, cast);
  });
}

} // namespace

const Rule lateCast{
    "late-cast",
    Severity::Warning,
    "A result is widened after it has wrapped or been rounded.",
    "The cast shows that the value is expected to need the wider type, so an i32 product under it "
    "gets a warning unless it provably fits. A count of rows that is widened and then multiplied "
    "by "
    "a stride is in time. Of floats, a product of two fp16 values gets a warning, and other "
    "arithmetic in fp16 or bf16 a note.",
    {"x_ptr=*fp32 stride=i32", R"(start = (tl.program_id(0) * stride).to(tl.int64)  # <-
tl.store(x_ptr + start + tl.arange(0, 128), 0.0))"},
    check};

} // namespace tilescope::diagnosis
