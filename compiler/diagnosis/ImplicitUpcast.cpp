// implicit-upcast: a rule of the language widens a value.

#include "compiler/diagnosis/Rules.h"
#include "compiler/diagnosis/Upcasts.h"
#include "compiler/dialects/Shapes.h"
#include "compiler/frontend/ConversionRules.h"
#include "compiler/support/Format.h"

namespace tilescope::diagnosis {
namespace {

/// Program ids, sizes and strides meet wider types all the time, at the cost of one instruction.
bool isScalarIndex(const Upcast &upcast) {
  typed::CastOp cast = upcast.cast;
  return isInteger(upcast.from) && bitWidth(upcast.from) >= 32 &&
         !isTile(beforeSpreading(cast.getInput()).getType());
}

} // namespace

void findImplicitUpcasts(const Subject &subject, Findings &findings) {
  for (Upcast &upcast : upcastsOf(subject)) {
    if (isScalarIndex(upcast))
      continue;
    std::string message = format("{0} is widened from {1} to {2}", upcast.operand,
                                 nameOf(upcast.from), nameOf(upcast.to));
    std::string_view why = frontend::explain(upcast.cast.getRule().value_or(""));
    if (!why.empty())
      message += format(". {0}", llvm::StringRef(why).rtrim('.'));
    findings.push_back(upcast.finding(Severity::Note, rules::implicitUpcast, message));
  }
}

} // namespace tilescope::diagnosis
