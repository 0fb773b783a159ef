"""Attention without a causal mask, through block pointers."""

import triton
import triton.language as tl


@triton.jit
def block_attention(q_ptr, k_ptr, v_ptr, out_ptr, length, scale, DIM: tl.constexpr,
                    BLOCK_M: tl.constexpr, BLOCK_N: tl.constexpr):
    head = tl.program_id(1).to(tl.int64) * length * DIM
    first = tl.program_id(0) * BLOCK_M
    q = tl.load(tl.make_block_ptr(q_ptr + head, (length, DIM), (DIM, 1), (first, 0),
                                  (BLOCK_M, DIM), (1, 0)))
    keys = tl.make_block_ptr(k_ptr + head, (length, DIM), (DIM, 1), (0, 0), (BLOCK_N, DIM), (1, 0))
    values = tl.make_block_ptr(v_ptr + head, (length, DIM), (DIM, 1), (0, 0), (BLOCK_N, DIM),
                               (1, 0))
    acc = tl.zeros((BLOCK_M, DIM), tl.float32)
    peak = tl.full((BLOCK_M,), float("-inf"), tl.float32)
    total = tl.zeros((BLOCK_M,), tl.float32)
    for _ in range(0, length, BLOCK_N):
        scores = tl.dot(q, tl.trans(tl.load(keys, boundary_check=(0,)))) * scale
        new_peak = tl.maximum(peak, tl.max(scores, 1))
        weights = tl.exp(scores - new_peak[:, None])
        shrink = tl.exp(peak - new_peak)
        total = total * shrink + tl.sum(weights, 1)
        v = tl.load(values, boundary_check=(0,))
        acc = acc * shrink[:, None] + tl.dot(weights.to(v.dtype), v)
        peak = new_peak
        keys = tl.advance(keys, (BLOCK_N, 0))
        values = tl.advance(values, (BLOCK_N, 0))
    out = tl.make_block_ptr(out_ptr + head, (length, DIM), (DIM, 1), (first, 0), (BLOCK_M, DIM),
                            (1, 0))
    tl.store(out, (acc / total[:, None]).to(out_ptr.dtype.element_ty))
