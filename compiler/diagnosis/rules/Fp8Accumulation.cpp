#include "compiler/diagnosis/Review.h"

namespace tilescope::diagnosis {
namespace {

using namespace typed;
using mlir::Value;

/// How many products go into the accumulator with no fp32 addition between them.
Real chainLengthOf(const Review &review, DotOp dot) {
  Real length = shapeOf(dot.getA().getType()).back();
  Value sum = dot.getAccumulator();
  while (auto earlier = sum.getDefiningOp<DotOp>()) {
    length += shapeOf(earlier.getA().getType()).back();
    sum = earlier.getAccumulator();
  }
  while (auto carried = llvm::dyn_cast<mlir::BlockArgument>(sum)) {
    auto loop = llvm::dyn_cast<ForOp>(carried.getOwner()->getParentOp());
    if (!loop)
      return infinity;
    Range rounds = review.ranges->roundsOf(loop);
    length *= rounds.reachesHigh ? rounds.high : infinity;
    sum = inputsOf(carried).front();
  }
  return length;
}

void checkChoice(Review &review, DotOp dot, const Node *limit) {
  DType operands = dtypeOf(dot.getA());
  bool isHopper = review.subject.options.arch.starts_with("sm_90");
  if (!isFp8(operands) && dot.getMaxImpreciseAcc() != 0)
    review
        .report(Severity::Note, dot, limit->span,
                format("max_num_imprecise_acc has no effect on {0}; it applies to fp8 on sm_90",
                       nameOf(operands)))
        .becauseOfType(dot.getA());
  else if (isFp8(operands) && isHopper && dot.getMaxImpreciseAcc() < 32)
    review
        .report(Severity::Note, dot, limit->span,
                "with max_num_imprecise_acc under 32, Triton cannot use Hopper's wgmma for this "
                "dot, which is then much slower")
        .becauseOfType(dot.getA())
        .because(limit->span, "one wgmma instruction sums 32 fp8 products")
        .offer("allow 32 products", review.rewrite().replace(limit, "32"));
}

void check(Review &review) {
  constexpr Real harmless = 128;
  review.forEach<DotOp>([&](DotOp dot) {
    const Node *call = review.nodeOf(dot);
    const Node *limit = review.code.argumentOf(call, 5, "max_num_imprecise_acc");
    if (review.code.numberOf(limit))
      return checkChoice(review, dot, limit);
    int64_t inner = shapeOf(dot.getA().getType()).back();
    if (!isFp8(dtypeOf(dot.getA())) || dtypeOf(dot) != DType::Fp32 ||
        dot.getMaxImpreciseAcc() <= inner)
      return;
    Real length = chainLengthOf(review, dot);
    std::string bound = std::to_string(std::min<int64_t>(inner, harmless));
    review
        .report(warningIf(length > harmless && !review.restsOnGuess(dot.getA())), dot,
                format("on sm_90 this fp8 dot sums {0} products in the tensor core's reduced "
                       "precision, although its result is fp32; max_num_imprecise_acc bounds that",
                       std::isfinite(length) ? spellNumber(length) : "all of the loop's"))
        .becauseOfType(dot.getA())
        .because(spanOf(call), "max_num_imprecise_acc has no limit by default on sm_90")
        .because(spanOf(call),
                 "so the running sum never leaves the tensor core, which keeps about 14 bits of it")
        .offer(format("add into fp32 after every {0} products", bound),
               limit ? review.rewrite().replace(limit, bound)
                     : review.rewrite().keyword(call, "max_num_imprecise_acc", bound));
  });
}

} // namespace

const Rule fp8Accumulation{
    "fp8-accumulation",
    Severity::Warning,
    "On sm_90 an fp8 `tl.dot` accumulates with less precision than fp32.",
    "It is a warning where more than 128 products are summed that way, as when `acc` is carried "
    "through a loop. A number for `max_num_imprecise_acc` is taken as a choice, with a note if it "
    "has no effect or gives up `wgmma`.",
    {"a_ptr=*fp8e4nv b_ptr=*fp8e4nv c_ptr=*fp32 steps=i32",
     R"(cell = tl.arange(0, 64)[:, None] * 64 + tl.arange(0, 64)[None, :]
acc = tl.zeros((64, 64), tl.float32)
for step in range(steps):
    at = step * 4096 + cell
    acc = tl.dot(tl.load(a_ptr + at), tl.load(b_ptr + at), acc)  # <-
tl.store(c_ptr + cell, acc))"},
    check};

} // namespace tilescope::diagnosis
