"""A batch of matrix products with any strides and ragged edges. b takes the dtype of a."""

import triton
import triton.language as tl


@triton.jit
def strided_matmul(a_ptr, b_ptr, out_ptr, M, N, K, a_row, a_depth, b_depth, b_col,
                   BLOCK_M: tl.constexpr, BLOCK_N: tl.constexpr, BLOCK_K: tl.constexpr,
                   PRECISION: tl.constexpr):
    batch = tl.program_id(1).to(tl.int64)
    per_band = 8 * tl.cdiv(N, BLOCK_N)
    top = tl.program_id(0) // per_band * 8
    height = min(tl.cdiv(M, BLOCK_M) - top, 8)
    within = tl.program_id(0) % per_band
    row = (top + within % height) * BLOCK_M + tl.arange(0, BLOCK_M)
    col = (within // height) * BLOCK_N + tl.arange(0, BLOCK_N)
    depth = tl.arange(0, BLOCK_K)
    a_ptrs = a_ptr + batch * M * K + (row % M)[:, None] * a_row + depth[None, :] * a_depth
    b_ptrs = b_ptr + batch * K * N + depth[:, None] * b_depth + (col % N)[None, :] * b_col
    acc = tl.zeros((BLOCK_M, BLOCK_N), tl.int32 if a_ptr.dtype.element_ty.is_int() else tl.float32)
    for step in range(tl.cdiv(K, BLOCK_K)):
        a = tl.load(a_ptrs, mask=depth[None, :] < K - step * BLOCK_K, other=0)
        b = tl.load(b_ptrs, mask=depth[:, None] < K - step * BLOCK_K, other=0)
        acc += tl.dot(a, b.to(a.dtype), input_precision=PRECISION)
        a_ptrs += BLOCK_K * a_depth
        b_ptrs += BLOCK_K * b_depth
    inside = (row[:, None] < M) & (col[None, :] < N)
    tl.store(out_ptr + batch * M * N + row[:, None] * N + col[None, :], acc, mask=inside)
