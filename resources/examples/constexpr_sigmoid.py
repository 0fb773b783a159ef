"""Constants worked out at compile time.

`math.log2(math.e)` runs in Python while the kernel compiles. With the annotation its result
stays a constexpr; without it, plain assignment would make it a run-time fp32.
"""

import math

import torch
import triton
import triton.language as tl


@triton.jit
def sigmoid(x_ptr, out_ptr, n, BLOCK: tl.constexpr):
    to_base_two: tl.constexpr = math.log2(math.e)
    at = tl.program_id(0) * BLOCK + tl.arange(0, BLOCK)
    x = tl.load(x_ptr + at, mask=at < n)
    decay = tl.exp2(x * -to_base_two)
    tl.store(out_ptr + at, 1 / (1 + decay), mask=at < n)


x = torch.linspace(-8, 8, 100_000, device="cuda")
out = torch.empty_like(x)
sigmoid[lambda args: (triton.cdiv(len(x), args["BLOCK"]),)](x, out, len(x), BLOCK=1024)
torch.testing.assert_close(out, x.sigmoid())
