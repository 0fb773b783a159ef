"""Attention with an online softmax.

A program keeps a block of queries and streams the keys past it. It rescales what it has
summed whenever a larger score turns up, so the score matrix never reaches memory.
"""

import math

import torch
import triton
import triton.language as tl


@triton.jit
def attention(q_ptr, k_ptr, v_ptr, out_ptr, length, scale, CAUSAL: tl.constexpr,
              DIM: tl.constexpr, BLOCK: tl.constexpr):
    head = tl.program_id(1) * length * DIM
    query = tl.program_id(0) * BLOCK + tl.arange(0, BLOCK)
    dim = tl.arange(0, DIM)
    q = tl.load(q_ptr + head + query[:, None] * DIM + dim[None, :])

    acc = tl.zeros((BLOCK, DIM), tl.float32)
    peak = tl.full((BLOCK,), float("-inf"), tl.float32)
    total = tl.zeros((BLOCK,), tl.float32)
    end = (tl.program_id(0) + 1) * BLOCK if CAUSAL else length
    for first in range(0, end, BLOCK):
        key = first + tl.arange(0, BLOCK)
        k = tl.load(k_ptr + head + key[None, :] * DIM + dim[:, None])
        scores = tl.dot(q, k) * scale
        if CAUSAL:
            scores = tl.where(query[:, None] >= key[None, :], scores, float("-inf"))
        new_peak = tl.maximum(peak, tl.max(scores, axis=1))
        weights = tl.exp2(scores - new_peak[:, None])
        shrink = tl.exp2(peak - new_peak)
        total = total * shrink + tl.sum(weights, axis=1)
        v = tl.load(v_ptr + head + key[:, None] * DIM + dim[None, :])
        acc = tl.dot(weights.to(v.dtype), v, acc * shrink[:, None])
        peak = new_peak

    out = acc / total[:, None]
    tl.store(out_ptr + head + query[:, None] * DIM + dim[None, :], out.to(q.dtype))


def attend(q, k, v, causal, block=64):
    batch, heads, length, dim = q.shape
    assert length % block == 0
    out = torch.empty_like(q)
    scale = math.log2(math.e) / math.sqrt(dim)
    attention[(length // block, batch * heads)](q, k, v, out, length, scale, causal, dim, block)
    return out


if __name__ == "__main__":
    q, k, v = (torch.randn(2, 8, 512, 64, dtype=torch.float16, device="cuda") for _ in range(3))
    for causal in (True, False):
        expected = torch.nn.functional.scaled_dot_product_attention(q, k, v, is_causal=causal)
        torch.testing.assert_close(attend(q, k, v, causal), expected, atol=2e-3, rtol=0)
