"""Makes the `# run` launches of a file of tests/gpu/inputs under the real Triton, on a GPU.

tilec capture --data -o DIR -- python launch_inputs.py tests/gpu/inputs/language.py
python tests/libraries/replay_captures.py DIR --device cuda
"""

import ast
import itertools
import re
import runpy
import sys
from pathlib import Path

import torch
import triton
from triton.tools.tensor_descriptor import TensorDescriptor

DTYPES = {"fp16": torch.float16, "bf16": torch.bfloat16, "fp32": torch.float32, "u8": torch.uint8}
DTYPES |= {"i8": torch.int8, "i32": torch.int32, "i64": torch.int64}


def launches(text):
    for line in re.findall(r"^# (?:gpu )?run (.*)", text.replace("\n#   ", " "), re.MULTILINE):
        parts = [part.split("|") for part in re.split(r"[{}]", line)]
        yield from ("".join(choice).split(": ") for choice in itertools.product(*parts))


def argument(text):
    array = re.match(r"(\w+)(\[.*?\])", text)
    if not array:
        return ast.literal_eval(text)
    dtype, shape = DTYPES[array[1]], ast.literal_eval(array[2])
    if ":zeros" in text:
        values = torch.zeros(shape)
    elif bounds := re.search(r"randint\((.*?)\)", text):
        values = torch.randint(*map(int, bounds[1].split(",")), shape)
    else:
        values = torch.randn(shape) if dtype.is_floating_point else torch.randint(100, shape)
    tensor = values.to("cuda", dtype)
    block = re.search(r"block\((.*?)\)", text)
    return TensorDescriptor.from_tensor(tensor, ast.literal_eval(f"[{block[1]}]")) if block else tensor


if __name__ == "__main__":
    torch.manual_seed(0)
    triton.set_allocator(lambda size, *_: torch.empty(size, dtype=torch.int8, device="cuda"))
    kernels = runpy.run_path(sys.argv[1])
    for name, settings in launches(Path(sys.argv[1]).read_text()):
        texts = dict(setting.split("=", 1) for setting in settings.split())
        grid = ast.literal_eval(texts.pop("grid", "1") + ",")
        texts.pop("tol", None)
        try:
            kernels[name][grid](**{key: argument(text) for key, text in texts.items()})
        except (triton.CompilationError, RuntimeError) as error:
            print(f"Triton refuses {name} {settings}: {str(error)[-300:]}")
