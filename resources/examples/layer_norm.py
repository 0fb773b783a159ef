"""Layer normalisation.

The arrays are bf16, and the statistics are fp32. Remove the first `.to(tl.float32)`
to see which of them Triton would then work out in 16 bits.
"""

import torch
import triton
import triton.language as tl


@triton.jit
def layer_norm(x_ptr, scale_ptr, shift_ptr, out_ptr, cols, eps, BLOCK: tl.constexpr):
    col = tl.arange(0, BLOCK)
    inside = col < cols
    at = tl.program_id(0) * cols + col
    x = tl.load(x_ptr + at, mask=inside, other=0.0).to(tl.float32)
    mean = tl.sum(x) / cols
    centred = tl.where(inside, x - mean, 0.0)
    variance = tl.sum(centred * centred) / cols
    scale = tl.load(scale_ptr + col, mask=inside).to(tl.float32)
    shift = tl.load(shift_ptr + col, mask=inside).to(tl.float32)
    out = centred * tl.rsqrt(variance + eps) * scale + shift
    tl.store(out_ptr + at, out.to(out_ptr.dtype.element_ty), mask=inside)


class LayerNorm(torch.nn.LayerNorm):
    def forward(self, x):
        cols = x.shape[-1]
        out = torch.empty_like(x)
        layer_norm[(x.numel() // cols,)](
            x, self.weight, self.bias, out, cols, self.eps, BLOCK=triton.next_power_of_2(cols)
        )
        return out


if __name__ == "__main__":
    norm = LayerNorm(768).to("cuda", torch.bfloat16)
    x = torch.randn(8, 512, 768, dtype=torch.bfloat16, device="cuda")
    torch.testing.assert_close(norm(x), torch.nn.LayerNorm.forward(norm, x))
