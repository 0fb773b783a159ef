#include "compiler/dialects/typed/Typed.h"

#include "compiler/dialects/Shapes.h"

#include "mlir/IR/DialectImplementation.h"
#include "mlir/IR/TypeUtilities.h"
#include "llvm/ADT/TypeSwitch.h"

#include "compiler/dialects/typed/Typed.dialect.defs.inc"
#include "compiler/dialects/typed/Typed.enum.defs.inc"
#define GET_TYPEDEF_CLASSES
#include "compiler/dialects/typed/Typed.typedef.defs.inc"
#define GET_OP_CLASSES
#include "compiler/dialects/typed/Typed.op.defs.inc"

namespace tilescope::typed {

void TypedDialect::initialize() {
  addTypes<PointerType>();
  addOperations<
#define GET_OP_LIST
#include "compiler/dialects/typed/Typed.op.defs.inc" // NOLINT(readability-duplicate-include)
      >();
}

mlir::Type typeOf(mlir::MLIRContext *context, DType dtype) {
  switch (dtype) {
  case DType::I1: return mlir::IntegerType::get(context, 1);
  case DType::Fp8E4: return mlir::Float8E4M3FNType::get(context);
  case DType::Fp8E5: return mlir::Float8E5M2Type::get(context);
  case DType::Fp16: return mlir::Float16Type::get(context);
  case DType::Bf16: return mlir::BFloat16Type::get(context);
  case DType::Fp32: return mlir::Float32Type::get(context);
  case DType::Fp64: return mlir::Float64Type::get(context);
  default:
    return mlir::IntegerType::get(context, bitWidth(dtype),
                                  isSignedInteger(dtype) ? mlir::IntegerType::Signed
                                                         : mlir::IntegerType::Unsigned);
  }
}

std::optional<DType> dtypeOf(mlir::Type type) {
  return llvm::TypeSwitch<mlir::Type, std::optional<DType>>(mlir::getElementTypeOrSelf(type))
      .Case([](mlir::IntegerType integer) {
        return integerDType(static_cast<int>(integer.getWidth()), integer.isSigned());
      })
      .Case([](mlir::Float8E4M3FNType) { return DType::Fp8E4; })
      .Case([](mlir::Float8E5M2Type) { return DType::Fp8E5; })
      .Case([](mlir::Float16Type) { return DType::Fp16; })
      .Case([](mlir::BFloat16Type) { return DType::Bf16; })
      .Case([](mlir::Float32Type) { return DType::Fp32; })
      .Case([](mlir::Float64Type) { return DType::Fp64; })
      .Default(std::nullopt);
}

std::optional<DType> pointeeOf(mlir::Type type) {
  auto pointer = llvm::dyn_cast<PointerType>(mlir::getElementTypeOrSelf(type));
  return pointer ? dtypeOf(pointer.getPointee()) : std::nullopt;
}

std::string spell(mlir::Type type) {
  std::string text;
  llvm::raw_string_ostream out(text);
  mlir::Type element = mlir::getElementTypeOrSelf(type);
  if (auto pointer = llvm::dyn_cast<PointerType>(element))
    out << '*' << spell(pointer.getPointee());
  else if (std::optional<DType> dtype = dtypeOf(element))
    out << nameOf(*dtype);
  else
    out << element;
  if (!shapeOf(type).empty()) {
    out << '[';
    llvm::interleaveComma(shapeOf(type), out);
    out << ']';
  }
  return text;
}

} // namespace tilescope::typed
