"""Compares the time from an edit to types, PTX and a cubin with Triton's time to a cubin.

    python3 tests/benchmarks/compile_time.py [--tilec build/bin/tilec] [--edits 5] [--cpu]

It needs Triton 3.6 and no GPU. Both compilers are warm processes, and get the same edits for sm_90,
which no cache has seen. Triton's time is that of `triton.compile` alone. --cpu is as in latency.py.
The exit status is 1 if a geometric mean misses its target.
"""

import argparse
import json
import os
import resource
import runpy
import statistics
import sys
import tempfile
import time
from pathlib import Path

import triton
from latency import ROOT, WORKLOADS, Server, describe_machine, edited, time_edits
from triton.backends.compiler import GPUTarget
from triton.compiler import ASTSource

TARGETS = {"types": 1 / 30, "PTX": 1 / 5, "cubin": 0.6}


def specialised(kernel, launch):
    """As Triton's launcher would, for arrays that are aligned."""
    signature, constants, attributes = {}, dict(launch["constants"]), {}
    for index, name in enumerate(kernel.arg_names):
        value = launch["args"].get(name)
        if name in constants or value is None or (type(value) is int and value == 1):
            signature[name] = "constexpr"
            constants.setdefault(name, value)
        elif isinstance(value, float):
            signature[name] = "fp32"
        else:
            signature[name] = "*" + value["dtype"] if isinstance(value, dict) else "i32"
            if isinstance(value, dict) or value % 16 == 0:
                attributes[(index,)] = [["tt.divisibility", 16]]
    return ASTSource(kernel, signature, constants, attributes)


def processor_time():
    children = resource.getrusage(resource.RUSAGE_CHILDREN)
    return time.process_time() + children.ru_utime + children.ru_stime


def time_triton(launch, edits, cpu):
    clock = processor_time if cpu else time.perf_counter
    options = {name: launch[name] for name in ("num_warps", "num_stages")}
    times = []
    for number in range(1, edits + 2):
        with tempfile.TemporaryDirectory() as scratch:
            os.environ["TRITON_CACHE_DIR"] = scratch
            path = Path(scratch) / launch["file"]
            path.write_text(edited(launch, number))
            source = specialised(runpy.run_path(str(path))[launch["kernel"]], launch)
            start = clock()
            triton.compile(source, target=GPUTarget("cuda", 90, 32), options=options)
            times.append((clock() - start) * 1000)
    return statistics.median(times[1:])


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--tilec", default=ROOT / "build" / "bin" / "tilec")
    parser.add_argument("--edits", type=int, default=5)
    parser.add_argument("--cpu", action="store_true", help="count processor time, not wall time")
    options = parser.parse_args()

    describe_machine(options.cpu)
    print(f"Median of {options.edits} edits, in ms, beside Triton {triton.__version__}.")
    print(f"{'':20}{''.join(f'{title:>8}' for title in [*TARGETS, 'Triton'])}")
    server = Server(options.tilec)
    shares = []
    for launch in json.loads((WORKLOADS / "workloads.json").read_text())["launches"]:
        ours = time_edits(server, launch, options.edits, options.cpu)
        theirs = time_triton(launch, options.edits, options.cpu)
        shares.append([stage / theirs for stage in ours])
        print(f"{launch['name']:20}{''.join(f'{ms:8.1f}' for ms in [*ours, theirs])}", flush=True)

    print("\nGeometric mean, as a share of Triton's time:")
    misses = 0
    for (title, target), column in zip(TARGETS.items(), zip(*shares, strict=True), strict=True):
        mean = statistics.geometric_mean(column)
        misses += mean > target
        print(f"{title:8}{mean:7.3f}  target {target:.3f}{'  missed' * (mean > target)}")
    return 1 if misses else 0


if __name__ == "__main__":
    sys.exit(main())
