"""Tunes the fp16 matmul over 36 configs from cold, with `tilec tune` and with `triton.autotune`.

    python3 tests/benchmarks/tuning_time.py [--tilec build/bin/tilec]

It needs a GPU, PyTorch and Triton 3.6. Our time is that of the whole command. Triton's is that of
the first call, with an empty cache, in a process that has imported all and has its arrays on the
GPU. The exit status is 1 if ours takes more than half of that.
"""

import argparse
import itertools
import json
import os
import runpy
import subprocess
import sys
import tempfile
import time

from latency import ROOT, WORKLOADS

LAUNCH = "matmul_fp16"
RANGES = {"BLOCK_M": [64, 128], "BLOCK_N": [64, 128, 256], "BLOCK_K": [32, 64], "num_stages": [2, 3, 4]}
TARGET = 0.5


def time_ours(tilec):
    command = [tilec, "tune", WORKLOADS / "workloads.json", "--launch", LAUNCH, "--json"]
    command += ["--grid", "cdiv(M,BLOCK_M)*cdiv(N,BLOCK_N)"]
    command += [f"--try={name}={','.join(map(str, values))}" for name, values in RANGES.items()]
    start = time.perf_counter()
    report = json.loads(subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout)
    seconds = time.perf_counter() - start
    rejected = [trial for trial in report["trials"] if trial["outcome"] != "ok"]
    for trial in rejected:
        print(f"{trial['config']} {trial['outcome']}: {trial['reason']}")
    best = report["trials"][report["best"]]
    print(f"Tilescope {seconds:6.1f} s, {len(rejected)} rejected, on {report['device']}")
    print(f"  {best['config']}, {best['median_us']:.1f} us")
    return seconds


def time_triton():
    import torch
    import triton

    launches = json.loads((WORKLOADS / "workloads.json").read_text())["launches"]
    launch = next(launch for launch in launches if launch["name"] == LAUNCH)
    configs = []
    for values in itertools.product(*RANGES.values()):
        constants = dict(zip(RANGES, values, strict=True))
        stages = constants.pop("num_stages")
        configs.append(triton.Config(constants, num_warps=launch["num_warps"], num_stages=stages))
    plain = runpy.run_path(str(WORKLOADS / launch["file"]))[launch["kernel"]]
    kernel = triton.autotune(configs, key=[])(plain)
    arguments = {name: value for name, value in launch["constants"].items() if name not in RANGES}
    for name, value in launch["args"].items():
        is_array = isinstance(value, dict)
        arguments[name] = torch.randn(value["shape"], device="cuda").half() if is_array else value

    def grid(meta):
        return (triton.cdiv(meta["M"], meta["BLOCK_M"]) * triton.cdiv(meta["N"], meta["BLOCK_N"]),)

    # This builds Triton's own helper module, which is no part of tuning.
    triton.runtime.driver.active.get_current_target()
    start = time.perf_counter()
    kernel[grid](**arguments)
    torch.cuda.synchronize()
    seconds = time.perf_counter() - start
    print(f"Triton    {seconds:6.1f} s\n  {kernel.best_config}")
    return seconds


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--tilec", default=ROOT / "build" / "bin" / "tilec")
    ours = time_ours(parser.parse_args().tilec)
    with tempfile.TemporaryDirectory() as cache:
        os.environ["TRITON_CACHE_DIR"] = cache
        share = ours / time_triton()
    print(f"{share:.2f} of Triton's time on {len(os.sched_getaffinity(0))} cores; target {TARGET}")
    return 0 if share <= TARGET else 1


if __name__ == "__main__":
    sys.exit(main())
