"""Raises the floor of a 16-bit image, spelled four ways."""

import torch
import triton
import triton.language as tl


@triton.jit
def raise_floor(image_ptr, out_ptr, count, HOW: tl.constexpr, TILE: tl.constexpr):
    index = tl.program_id(0) * TILE + tl.arange(0, TILE)
    level = tl.load(image_ptr + index, mask=index < count)
    if HOW == "inline":
        raised = level + 40
    elif HOW == "declared":
        step: tl.constexpr = 40
        raised = level + step
    elif HOW == "assigned":
        step = 40
        raised = level + step
    else:
        raised = tl.maximum(level, 40)
    tl.store(out_ptr + index, raised, mask=index < count)


image = torch.randint(0, 1000, (1000,), device="cuda").to(torch.uint16)
for how in ("inline", "declared", "assigned", "clamped"):
    out = torch.empty_like(image)
    raise_floor[(triton.cdiv(image.numel(), 128),)](image, out, image.numel(), how, 128)
