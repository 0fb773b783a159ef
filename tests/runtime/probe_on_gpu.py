"""Sets the precision probe beside the errors that a GPU makes, with our code and with Triton's.

Run it in the repository's root on an sm_90 GPU, with tilec on the PATH. It prints the figures for
`gpu_error` in probe_cases.json: our code's, but Triton's for fp8, whose rounding the probe follows.
"""

import json
import math
import runpy
import subprocess
import tempfile
from pathlib import Path

import numpy
import torch
import triton

EXACT = {
    "half_energy_sum.py": lambda x: (x * x).sum(),
    "bf16_total_accumulator.py": lambda x: x.sum(),
    "double_constant_in_local.py": lambda degrees: degrees * math.radians(1),
    "float32_dot_default.py": lambda a, b: a @ b,
    "fp8_dot_long_accumulation.py": lambda a, b: (a @ b).sum(0),
}


def load(folder, name):
    if (folder / f"{name}.npy").exists():
        return torch.from_numpy(numpy.load(folder / f"{name}.npy")).cuda()
    data = (folder / f"{name}.safetensors").read_bytes()
    start = 8 + int.from_bytes(data[:8], "little")
    header = json.loads(data[8:start])[name]
    dtype = {"BF16": torch.bfloat16, "F8_E4M3": torch.float8_e4m3fn}[header["dtype"]]
    return torch.frombuffer(bytearray(data[start:]), dtype=dtype).view(header["shape"]).cuda()


def measure(case, folder):
    path = f"tests/cases/{case['file']}"
    words = [path, *(f"--arg={name}={text}" for name, text in case["args"].items()), "--save"]
    quiet = {"check": True, "capture_output": True}
    probed = subprocess.run(["tilec", "probe", *words, folder / "probe", "--json"], **quiet)
    subprocess.run(["tilec", "run", *words, folder / "gpu", "--device=cuda", "--unchecked"], **quiet)
    *inputs, output = [name for name, text in case["args"].items() if "[" in text]
    arguments = {
        name: load(folder / "gpu", name) if "[" in text else int(text)
        for name, text in case["args"].items()
    }
    results = {"ours": arguments[output].clone(), "triton": arguments[output].zero_()}
    (kernel,) = (f for f in runpy.run_path(path).values() if isinstance(f, triton.JITFunction))
    kernel[(1,)](**arguments)
    exact = EXACT[case["file"]](*(arguments[name].double() for name in inputs))
    line = f"{case['file']:32} probe {json.loads(probed.stdout)['outputs'][0]['error']:.4g}"
    for name, result in results.items():
        same = (result == load(folder / "probe", output)).double().mean()
        line += f", {name} {(result - exact).norm() / exact.norm():.4g} ({same:.0%} same bits)"
    print(line)


for case in json.loads(Path(__file__).with_name("probe_cases.json").read_text()):
    with tempfile.TemporaryDirectory() as scratch:
        measure(case, Path(scratch))
