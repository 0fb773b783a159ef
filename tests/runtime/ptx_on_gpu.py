"""Checks the results in ptx_cases.txt against a GPU. Needs Triton and PyTorch."""

import sys
from pathlib import Path

import torch
import triton
import triton.language as tl


@triton.jit
def run(words, PTX: tl.constexpr):
    inputs = [tl.load(words + 1), tl.load(words + 2), tl.load(words + 3)]
    tl.store(words, tl.inline_asm_elementwise(PTX, "=r,r,r,r", inputs, tl.uint32, True, 1))


def main():
    lines = Path(__file__).with_name("ptx_cases.txt").read_text().splitlines()
    cases = [line.split(" | ") for line in lines if not line.startswith("#")]
    wrong = 0
    for inputs, expected, ptx in cases:
        values = [0] + [int(word, 16) for word in inputs.split()]
        words = torch.tensor(values, dtype=torch.uint32, device="cuda")
        run[(1,)](words, ptx)
        found = f"{words.tolist()[0]:08x}"
        if found != expected:
            wrong += 1
            print(f"{ptx}: the GPU gives {found}, not {expected}")
    print(f"{len(cases) - wrong} of {len(cases)} agree")
    return 1 if wrong else 0


if __name__ == "__main__":
    sys.exit(main())
