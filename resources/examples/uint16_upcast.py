"""Where uint16 becomes int32.

Four ways to lift 16-bit pixels by 156. Two of them widen to 32 bits:
pick each launch in the bar above, and watch the type of `res`.
"""

import torch
import triton
import triton.language as tl


@triton.jit
def brighten(src, dst, n, STYLE: tl.constexpr, BLOCK: tl.constexpr):
    at = tl.program_id(0) * BLOCK + tl.arange(0, BLOCK)
    pixels = tl.load(src + at, mask=at < n)
    if STYLE == "maximum":
        res = tl.maximum(pixels, 156)
    elif STYLE == "variable":
        amount = 156
        res = pixels + amount
    elif STYLE == "constexpr":
        lift: tl.constexpr = 156
        res = pixels + lift
    else:
        res = pixels + 156
    tl.store(dst + at, res, mask=at < n)


n = 1 << 20
image = torch.randint(0, 4096, (n,), device="cuda").to(torch.uint16)
for style in ("maximum", "variable", "constexpr", "literal"):
    out = torch.empty_like(image)
    brighten[lambda args: (triton.cdiv(n, args["BLOCK"]),)](image, out, n, style, BLOCK=2048)
