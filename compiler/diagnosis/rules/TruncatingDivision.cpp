#include "compiler/diagnosis/Review.h"

namespace tilescope::diagnosis {
namespace {

using namespace typed;
using mlir::Operation;
using mlir::Value;

/// Two loads of one expression count as one value here.
bool isAlike(const Review &review, Value a, Value b) {
  return haveSameElements(a, b) || unmoved(a) == unmoved(b) ||
         review.code.textOf(spanOf(unmoved(a))) == review.code.textOf(spanOf(unmoved(b)));
}

bool isSignTest(Operation *op) {
  auto test = llvm::dyn_cast<CompareOp>(op);
  return test && test.getPredicate() > Predicate::Ne &&
         llvm::any_of(op->getOperands(),
                      [](Value each) { return constantIn(each) == 0 || constantIn(each) == -1; });
}

bool hasSignTest(Value value) {
  return llvm::any_of(usesOf(unmoved(value)),
                      [](mlir::OpOperand *use) { return isSignTest(use->getOwner()); });
}

/// Whether the kernel sees to negative values itself, or the sign cannot matter.
bool isHandled(const Review &review, BinaryOp op) {
  if (hasSignTest(op.getLhs()) || hasSignTest(unconverted(op.getLhs())) || hasSignTest(op))
    return true;
  auto ignoresSign = [&](mlir::OpOperand *use) {
    Operation *user = use->getOwner();
    Value other =
        user->getNumOperands() == 2 ? user->getOperand(1 - use->getOperandNumber()) : nullptr;
    auto test = llvm::dyn_cast<CompareOp>(user);
    return other && ((test && constantIn(other) == 0) ||
                     (asBinary(user, {BinaryKind::Add}) && isAlike(review, other, op.getRhs())));
  };
  if (op.getKind() == BinaryKind::Rem && !op->use_empty() && llvm::all_of(usesOf(op), ignoresSign))
    return true;
  // `max(a // b * b, 0)`
  if (op.getKind() == BinaryKind::Div && findUse(op, [&](mlir::OpOperand &use) {
        if (asBinary(use.getOwner(), {BinaryKind::Max}))
          return review.rangeOf(use.getOwner()->getResult(0)).low >= 0 ? Step::Found : Step::Stop;
        return asBinary(use.getOwner(), {BinaryKind::Mul}) || llvm::isa<CastOp>(use.getOwner())
                   ? Step::Follow
                   : Step::Stop;
      }))
    return true;
  // `a // b - (a % b < 0)`
  for (BinaryOp twin : op->getBlock()->getOps<BinaryOp>())
    if (twin.getKind() == BinaryKind::Rem && hasSignTest(twin) &&
        isAlike(review, twin.getLhs(), op.getLhs()))
      return true;
  uint64_t variables = review.rangeOf(op.getLhs()).basis.variables;
  for (auto branch = op->getParentOfType<IfOp>(); branch; branch = branch->getParentOfType<IfOp>())
    if (review.rangeOf(branch.getCondition()).basis.variables & variables)
      return true;
  return false;
}

/// Whether a mask that depends on the same lanes decides where the result is used.
bool isMaskedAway(const Review &review, BinaryOp op) {
  uint64_t variables = review.rangeOf(op.getLhs()).basis.variables;
  return findUse(op, [&](mlir::OpOperand &use) {
    Value mask = llvm::TypeSwitch<Operation *, Value>(use.getOwner())
                     .Case<LoadOp, StoreOp>([](auto access) { return access.getMask(); })
                     .Case([](SelectOp select) { return select.getCondition(); })
                     .Default(Value());
    Value lowerBound = !mask ? nullptr : findInput(mask, [&](Value each) {
      auto test = each.getDefiningOp<CompareOp>();
      if (!test)
        return Step::Follow;
      bool isLower = test.getPredicate() >= Predicate::Gt &&
                     (review.rangeOf(test.getLhs()).basis.variables & variables);
      return isLower ? Step::Found : Step::Stop;
    });
    return lowerBound ? Step::Found : llvm::isa<LoadOp>(use.getOwner()) ? Step::Stop : Step::Follow;
  });
}

/// Whether an index that starts at 0 has an argument of unknown value taken from it.
bool isShiftedBack(const Review &review, Value dividend) {
  return bool(findInput(dividend, [&](Value each) {
    BinaryOp op = asBinary(each.getDefiningOp(), {BinaryKind::Add, BinaryKind::Sub});
    if (!op)
      return Step::Stop;
    Range index = review.rangeOf(op.getLhs());
    bool shifts = op.getKind() == BinaryKind::Sub && index.basis.variables && index.low == 0 &&
                  index.reachesLow && !review.rangeOf(op.getRhs()).basis.variables &&
                  llvm::isa<mlir::BlockArgument>(unmoved(op.getRhs()));
    // Adding a size first or afterwards is the usual cure.
    bool addsSize =
        op.getKind() == BinaryKind::Add && llvm::any_of(op->getOperands(), [](Value operand) {
          return llvm::isa<mlir::BlockArgument>(unmoved(operand));
        });
    return shifts ? Step::Found : addsSize ? Step::Stop : Step::Follow;
  }));
}

/// How likely the dividend is to be negative; nothing if there is no reason to think that it is.
std::optional<Severity> riskOf(Review &review, BinaryOp op) {
  Value dividend = op.getLhs();
  Range range = review.rangeOf(dividend);
  if (range.low >= 0)
    return std::nullopt;
  if (!range.basis.hasData) {
    if (range.reachesLow)
      return Severity::Warning;
    return isShiftedBack(review, dividend) ? std::optional(warningIf(!range.basis.hasGuess))
                                           : std::nullopt;
  }
  bool holdsTileOfData = bool(findInput(dividend, [](Value each) {
    return !each.getDefiningOp<LoadOp>() ? Step::Follow
           : isTile(each.getType())      ? Step::Found
                                         : Step::Stop;
  }));
  bool wasFloat = isFloat(dtypeOf(unconverted(dividend)));
  if (!isTile(unmoved(dividend).getType()) || !holdsTileOfData || !(range.reachesLow || wasFloat))
    return std::nullopt;
  // Lengths and indices in memory are signed only for want of a better type.
  return warningIf(wasFloat ||
                   !(review.feedsAddress(op) || review.feedsAddress(unconverted(dividend))));
}

void offerFloor(const Review &review, BinaryOp op, const Node *node, Report &report) {
  const Code &code = review.code;
  auto textOf = [&](size_t side) {
    const Node *operand = code.operandOf(node, side);
    std::string_view text = code.textOf(operand->span);
    return operand->is<syntax::BinOp>() || operand->is<syntax::IfExp>() ? format("({0})", text)
                                                                        : std::string(text);
  };
  std::string a = textOf(0);
  std::string b = textOf(1);
  Rewrite rewrite = review.rewrite();
  std::string tail = op.getKind() == BinaryKind::Rem
                         ? format(" + {0}) % {0}", b)
                         : format(" - ({0} % {1} < 0).to({2})", a, b,
                                  code.language(node->span, languageName(dtypeOf(op))));
  std::string head = op.getKind() == BinaryKind::Rem ? "(" : "";
  if (node->is<syntax::AugAssign>())
    rewrite.replace(
        node, format("{0} = {1}{0} {2} {3}{4}", a, head, spellingOf(*operatorOf(node)), b, tail));
  else
    rewrite.expand(node, head, tail);
  report.offer(op.getKind() == BinaryKind::Rem ? "give the remainder the sign of the divisor"
                                               : "round down, as Python does",
               rewrite);
}

void check(Review &review) {
  review.forEach<BinaryOp>([&](BinaryOp op) {
    bool isRemainder = op.getKind() == BinaryKind::Rem;
    if (!isRemainder && (op.getKind() != BinaryKind::Div || isFloat(dtypeOf(op))))
      return;
    Range dividend = review.rangeOf(op.getLhs());
    Range divisor = review.rangeOf(op.getRhs());
    bool hasNegativeDivisor = divisor.high < 0 && dividend.high > 0;
    std::optional<Severity> severity = hasNegativeDivisor ? Severity::Warning : riskOf(review, op);
    if (!severity)
      return;
    const Node *node = review.nodeOf(op);
    if (!operatorOf(node) || isHandled(review, op) ||
        (!dividend.basis.hasData && isMaskedAway(review, op)))
      return;
    bool isFixed = divisor.low == divisor.high && divisor.isWhole;
    if (isFixed && divisor.magnitude() == 1 && isInteger(dtypeOf(op)))
      return;
    Real b = isFixed && divisor.magnitude() > 1 ? divisor.low : hasNegativeDivisor ? -4 : 4;
    Real a = hasNegativeDivisor ? 1 : -1;

    std::string example = format(
        "{0} {1} {2} is {3} here, and {4} in Python", spellNumber(a), isRemainder ? "%" : "//",
        spellNumber(b), spellNumber(isRemainder ? a : 0), spellNumber(isRemainder ? a + b : -1));
    Report report =
        review.report(review.restsOnGuess(op.getLhs()) ? Severity::Note : *severity, op,
                      format("{0}: {1}",
                             isRemainder ? "% on run-time values keeps the sign of the dividend"
                                         : "// on run-time integers rounds toward zero",
                             example));
    if (isFloat(dtypeOf(op)))
      report.note(node->span, "Triton 3.1 gave Python's result");
    report.becauseOfType(op.getLhs());
    report.because(
        review.code.operandOf(node, hasNegativeDivisor ? 1 : 0)->span,
        format("{0} can be negative", review.describe(op->getOperand(hasNegativeDivisor ? 1 : 0))));
    report.because(node->span,
                   "Triton divides run-time values as C does, and constexprs as Python does");
    if (!hasNegativeDivisor)
      offerFloor(review, op, node, report);
  });
}

} // namespace

const Rule truncatingDivision{
    "truncating-division",
    Severity::Warning,
    "`//` or `%` meets a negative value, and gives what C gives and not what Python does.",
    "The rule warns where an index goes below zero or has an unknown argument taken from it, and "
    "for tiles of signed data; if those are used as indices it is a note. It is quiet for sizes, "
    "for loaded lengths, for `x % n == 0`, and where the kernel tests the sign or masks those "
    "lanes itself.",
    {"ring_ptr=*fp32 out_ptr=*fp32", R"(i = tl.arange(0, 128)
previous = (i - 1) % 128  # <-
tl.store(out_ptr + i, tl.load(ring_ptr + previous)))"},
    check};

} // namespace tilescope::diagnosis
