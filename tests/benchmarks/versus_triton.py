#!/usr/bin/env python3
"""Checks and times Tilescope's kernels beside the installed Triton's. Needs a GPU and PyTorch.

Each launch is exported as a cubin and loaded into this process, so both kernels run on the same
tensors and are timed by the same triton.testing.do_bench, in turns. The last column is what
`tilec bench` measures by itself.
"""

import argparse
import ctypes
import importlib.util
import json
import statistics
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any

import torch
import triton

ROOT = Path(__file__).resolve().parents[2]
ROUNDS = 3
DTYPES = {
    "fp32": torch.float32,
    "fp16": torch.float16,
    "bf16": torch.bfloat16,
    "fp8e4nv": torch.float8_e4m3fn,
    "fp8e5": torch.float8_e5m2,
    "u8": torch.uint8,
    "u16": torch.uint16,
    "i32": torch.int32,
    "i64": torch.int64,
}
SCALARS = {"i32": ctypes.c_int32, "i64": ctypes.c_int64, "fp32": ctypes.c_float}
MAX_DYNAMIC_SHARED_SIZE_BYTES = 8

# The most that |ours - Triton's| / (|Triton's| + its RMS) may be in any element, by the narrowest
# float among the arrays. For fp16 and bf16 that is two units in the last place. Triton sums fp8
# products in the tensor core's reduced precision, and we do not.
TOLERANCES = {"fp8e4nv": 2e-2, "fp8e5": 2e-2, "bf16": 1.6e-2, "fp16": 2e-3, "fp32": 1e-5}

Launch = dict[str, Any]
Run = Callable[[], object]


def make_argument(spec: Any) -> Any:
    if not isinstance(spec, dict):
        return spec
    if spec["fill"] == "randint":
        values = torch.randint(spec["high"], spec["shape"], device="cuda")
    else:
        values = getattr(torch, spec["fill"])(spec["shape"], device="cuda")
    return values.to(DTYPES[spec["dtype"]])


def tritons_kernel(folder: Path, launch: Launch, arguments: dict[str, Any]) -> Run:
    spec = importlib.util.spec_from_file_location(launch["name"], folder / launch["file"])
    assert spec and spec.loader
    module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    kernel = getattr(module, launch["kernel"])[tuple(launch["grid"])]
    options = {key: launch[key] for key in ("num_warps", "num_stages")}
    return lambda: kernel(**arguments, **launch["constants"], **options)


def driver(name: str, *arguments: Any) -> None:
    if status := getattr(ctypes.CDLL("libcuda.so.1"), name)(*arguments):
        raise RuntimeError(f"{name} failed with {status}")


def our_kernel(export: list[str], arguments: dict[str, Any]) -> Run:
    with tempfile.TemporaryDirectory() as folder:
        subprocess.run([*export, "--format", "cubin", "-o", folder], check=True, capture_output=True)
        about = json.loads(next(Path(folder).glob("*.json")).read_text())
        cubin = (Path(folder) / about["file"]).read_bytes()
    module, function = ctypes.c_void_p(), ctypes.c_void_p()
    driver("cuModuleLoadData", ctypes.byref(module), cubin)
    driver("cuModuleGetFunction", ctypes.byref(function), module, about["entry"].encode())
    driver("cuFuncSetAttribute", function, MAX_DYNAMIC_SHARED_SIZE_BYTES, about["shared_bytes"])
    values = [
        ctypes.c_void_p(arguments[parameter["name"]].data_ptr())
        if parameter["type"].startswith("*")
        else SCALARS[parameter["type"]](arguments[parameter["name"]])
        for parameter in about["parameters"]
    ]

    def run() -> None:
        pointers = (ctypes.c_void_p * len(values))(*map(ctypes.addressof, values))
        stream = ctypes.c_void_p(torch.cuda.current_stream().cuda_stream)
        shape = (*about["grid"], about["threads"], 1, 1)
        driver("cuLaunchKernel", function, *shape, about["shared_bytes"], stream, pointers, None)

    return run


def largest_error(ours: Run, theirs: Run, outputs: list[torch.Tensor]) -> float:
    results = []
    for run in (ours, theirs):
        for output in outputs:
            output.view(torch.uint8).zero_()
        run()
        results.append([output.double() for output in outputs])
    errors = [
        ((actual - wanted).abs() / (wanted.abs() + wanted.square().mean().sqrt())).max()
        for actual, wanted in zip(*results, strict=True)
    ]
    return float(torch.stack(errors).max())


def measure(tilec: str, file: Path, launch: Launch) -> tuple[float, bool]:
    """Prints a row, and returns our speed over Triton's and whether the results agree."""
    arguments = {name: make_argument(spec) for name, spec in launch["args"].items()}
    arrays = {name: spec for name, spec in launch["args"].items() if isinstance(spec, dict)}
    which = [str(file), "--launch", launch["name"]]
    ours = our_kernel([tilec, "export", *which], arguments)
    theirs = tritons_kernel(file.parent, launch, arguments)

    outputs = [arguments[name] for name, spec in arrays.items() if spec.get("output")]
    error = largest_error(ours, theirs, outputs)
    tolerance = max(TOLERANCES.get(spec["dtype"], 0.0) for spec in arrays.values())

    rounds = [
        [triton.testing.do_bench(run, return_mode="median") * 1e3 for run in (ours, theirs)]
        for _ in range(ROUNDS)
    ]
    our_us, their_us = map(statistics.median, zip(*rounds, strict=True))
    report = subprocess.run([tilec, "bench", *which, "--json"], check=True, capture_output=True)
    alone_us = json.loads(report.stdout)["launches"][0]["median_us"]
    print(
        f"| {launch['name']} | {their_us:.1f} | {our_us:.1f} | {their_us / our_us:.2f} "
        f"| {error:.1e} | {tolerance:.1e} | {alone_us:.1f} |",
        flush=True,
    )
    return their_us / our_us, error <= tolerance


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", help="the launches to take; all by default")
    parser.add_argument("--tilec", default=str(ROOT / "build/bin/tilec"))
    parser.add_argument("--launches", type=Path, default=ROOT / "tests/workloads/workloads.json")
    options = parser.parse_args()

    torch.manual_seed(0)
    print(f"Triton {triton.__version__} on {torch.cuda.get_device_name()}\n")
    print("| Launch | Triton, µs | Ours, µs | Speed | Error | Tolerance | `tilec bench`, µs |")
    print("|---|--:|--:|--:|--:|--:|--:|")
    results = {
        launch["name"]: measure(options.tilec, options.launches, launch)
        for launch in json.loads(options.launches.read_text())["launches"]
        if not options.names or launch["name"] in options.names
    }
    mean = statistics.geometric_mean(speed for speed, _ in results.values())
    print(f"\nGeometric mean of the speeds: {mean:.2f}")
    wrong = [name for name, (_, agrees) in results.items() if not agrees]
    if wrong:
        print("Results differ:", *wrong)
    return 1 if wrong else 0


if __name__ == "__main__":
    sys.exit(main())
