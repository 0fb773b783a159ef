"""Causal linear attention, a chunk at a time, with the running state in registers."""

import triton
import triton.language as tl


@triton.jit
def linear_attention(q_ptr, k_ptr, v_ptr, out_ptr, length, DIM: tl.constexpr, CHUNK: tl.constexpr):
    time = tl.arange(0, CHUNK)
    offsets = (tl.program_id(0) * length + time[:, None]) * DIM + tl.arange(0, DIM)[None, :]
    state = tl.zeros((DIM, DIM), tl.float32)
    for start in range(0, length, CHUNK):
        q = tl.load(q_ptr + offsets + start * DIM)
        k = tl.load(k_ptr + offsets + start * DIM)
        v = tl.load(v_ptr + offsets + start * DIM)
        scores = tl.where(time[:, None] >= time[None, :], tl.dot(q, tl.trans(k)), 0.0)
        out = tl.dot(scores.to(v.dtype), v) + tl.dot(q, state.to(q.dtype))
        tl.store(out_ptr + offsets + start * DIM, out)
        state += tl.dot(tl.trans(k), v)
