"""Vector addition.

Each program adds one block. The mask keeps the last, shorter block inside the arrays:
delete it and press Run to see what the bounds check says.
"""

import torch
import triton
import triton.language as tl


@triton.jit
def vector_add(a_ptr, b_ptr, sum_ptr, n, BLOCK: tl.constexpr):
    at = tl.program_id(0) * BLOCK + tl.arange(0, BLOCK)
    inside = at < n
    a = tl.load(a_ptr + at, mask=inside)
    b = tl.load(b_ptr + at, mask=inside)
    tl.store(sum_ptr + at, a + b, mask=inside)


def add(a, b):
    total = torch.empty_like(a)
    n = total.numel()
    vector_add[lambda args: (triton.cdiv(n, args["BLOCK"]),)](a, b, total, n, BLOCK=1024)
    return total


if __name__ == "__main__":
    a = torch.randn(4_000_000, device="cuda")
    b = torch.randn_like(a)
    torch.testing.assert_close(add(a, b), a + b)
