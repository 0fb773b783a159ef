#pragma once

// The typed dialect. Typed.td describes its ops.

#include "compiler/support/DType.h"

#include "mlir/Bytecode/BytecodeOpInterface.h"
#include "mlir/IR/Builders.h"
#include "mlir/IR/BuiltinOps.h"
#include "mlir/IR/BuiltinTypes.h"
#include "mlir/IR/OpImplementation.h"
#include "mlir/Interfaces/SideEffectInterfaces.h"

#include "compiler/dialects/typed/Typed.dialect.decls.inc"
#include "compiler/dialects/typed/Typed.enum.decls.inc"
#define GET_TYPEDEF_CLASSES
#include "compiler/dialects/typed/Typed.typedef.decls.inc"
#define GET_OP_CLASSES
#include "compiler/dialects/typed/Typed.op.decls.inc"

namespace tilescope::typed {

mlir::Type typeOf(mlir::MLIRContext *context, DType dtype);

/// The dtype of a scalar or of a tile's elements; nothing for pointers.
std::optional<DType> dtypeOf(mlir::Type type);

/// What a pointer, or a tile of pointers, points to; nothing for numbers.
std::optional<DType> pointeeOf(mlir::Type type);

/// The type as users read it: `u16[2048]`, `*fp16[64, 32]`, `i32`.
std::string spell(mlir::Type type);

} // namespace tilescope::typed
