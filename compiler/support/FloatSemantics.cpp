#include "compiler/support/FloatSemantics.h"

namespace tilescope {

using llvm::APFloat;

const llvm::fltSemantics &semanticsOf(DType dtype) {
  switch (dtype) {
  case DType::Fp8E4: return APFloat::Float8E4M3FN();
  case DType::Fp8E5: return APFloat::Float8E5M2();
  case DType::Fp16: return APFloat::IEEEhalf();
  case DType::Bf16: return APFloat::BFloat();
  case DType::Fp32: return APFloat::IEEEsingle();
  default: return APFloat::IEEEdouble();
  }
}

} // namespace tilescope
