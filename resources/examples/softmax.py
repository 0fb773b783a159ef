"""Softmax over rows.

One program takes one row, so the row is read once and both reductions stay on the chip.
"""

import torch
import triton
import triton.language as tl


@triton.jit
def softmax(x_ptr, out_ptr, row_stride, cols, BLOCK: tl.constexpr):
    col = tl.arange(0, BLOCK)
    at = tl.program_id(0) * row_stride + col
    x = tl.load(x_ptr + at, mask=col < cols, other=-float("inf")).to(tl.float32)
    weights = tl.exp(x - tl.max(x, axis=0))
    shares = weights / tl.sum(weights, axis=0)
    tl.store(out_ptr + at, shares.to(out_ptr.dtype.element_ty), mask=col < cols)


def row_softmax(x):
    rows, cols = x.shape
    out = torch.empty_like(x)
    softmax[(rows,)](x, out, x.stride(0), cols, BLOCK=triton.next_power_of_2(cols))
    return out


if __name__ == "__main__":
    for dtype in (torch.float16, torch.float32):
        x = torch.randn(2048, 2000, dtype=dtype, device="cuda")
        torch.testing.assert_close(row_softmax(x), x.softmax(dim=1))
