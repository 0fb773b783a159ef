#pragma once

// The elementwise ops of typed IR, whose signedness moves from their types into their names.

#include "compiler/dialects/typed/Typed.h"

namespace tilescope::lowering {

mlir::Type lowerType(mlir::Type type);

/// Each takes the lowered operands of `op`, and returns its lowered result.
mlir::Value lowerBinary(mlir::ImplicitLocOpBuilder &builder, typed::BinaryOp op, mlir::Value lhs,
                        mlir::Value rhs);
mlir::Value lowerCompare(mlir::ImplicitLocOpBuilder &builder, typed::CompareOp op, mlir::Value lhs,
                         mlir::Value rhs);
mlir::Value lowerMath(mlir::ImplicitLocOpBuilder &builder, typed::MathOp op, mlir::Value input);
mlir::Value lowerCast(mlir::ImplicitLocOpBuilder &builder, typed::CastOp op, mlir::Value input);

mlir::Value isNonZero(mlir::ImplicitLocOpBuilder &builder, mlir::Value value);

} // namespace tilescope::lowering
