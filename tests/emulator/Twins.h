#pragma once

// The GPU's instructions on the host, written from the PTX ISA. Each function throws a `Fault` for
// an instruction that has no twin.

#include "tests/emulator/Program.h"

namespace tilescope::emulator {

/// `name` is what follows `llvm.nvvm.`.
Twin intrinsicTwin(llvm::StringRef name);
/// mma.sync, ldmatrix and stmatrix.
Twin matrixTwin(llvm::StringRef name);
/// cp.async, wgmma, and their waits and fences, from an intrinsic's name or from inline PTX.
Twin asyncTwin(llvm::StringRef text, int results);

/// A load, a store or an atomic in inline PTX. Its first `results` operands are outputs, and have
/// no slots on the way in.
Twin accessTwin(llvm::StringRef text, int results);
/// An ordinary load of `words` integers from shared memory.
Twin sharedLoadTwin(int words, int wordBytes);

/// The C library's function of that name, on operands that are all fp32 or all fp64.
Twin libdeviceTwin(llvm::StringRef symbol, int operands, bool isDouble);

/// Any dtype's bits as a number, and a float as the nearest of a float dtype.
double decode(DType dtype, uint64_t bits);
uint64_t encode(DType dtype, double value);
/// As a tensor core reads it.
double decodeFactor(DType dtype, uint64_t bits);

} // namespace tilescope::emulator
