#pragma once

// The tt dialect. Tt.td describes its ops.

#include "mlir/Bytecode/BytecodeOpInterface.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Math/IR/Math.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/IR/BuiltinOps.h"
#include "mlir/IR/OpImplementation.h"
#include "mlir/IR/TypeUtilities.h"
#include "mlir/Interfaces/InferTypeOpInterface.h"

namespace tilescope::tt {

/// The type of what is loaded through a pointer or a tile of pointers.
mlir::Type pointeeTypeOf(mlir::Type pointers);
mlir::Type maskTypeOf(mlir::Type type);

/// The bytes that one element of `type` takes in memory.
int elementBytes(mlir::Type type);
bool hasFp8Elements(mlir::Type type);

/// The user's hints, as attributes of the op that defines the value, with one entry for each axis.
inline constexpr llvm::StringLiteral divisibilityHint = "tt.divisibility";
inline constexpr llvm::StringLiteral contiguityHint = "tt.contiguity";
inline constexpr llvm::StringLiteral constancyHint = "tt.constancy";

} // namespace tilescope::tt

#include "compiler/dialects/tt/Tt.dialect.decls.inc"
#include "compiler/dialects/tt/Tt.enum.decls.inc"
#define GET_TYPEDEF_CLASSES
#include "compiler/dialects/tt/Tt.typedef.decls.inc"
#define GET_OP_CLASSES
#include "compiler/dialects/tt/Tt.op.decls.inc"
