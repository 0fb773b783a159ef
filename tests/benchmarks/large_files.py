"""Measures `tilec check` on a 5,000-line file, and on one ten times as long.

    python3 tests/benchmarks/large_files.py [--tilec build/bin/tilec] [--runs 5] [--keep DIR] [FILE...]

The files are copies of the examples, whose host code launches each kernel, and of the workloads'
kernels, whose arguments are all guessed. Each copy has names of its own. Other files can be named
as well. A time is the least wall time of the runs. The exit status is 1 if a target is missed:
300 ms and 200 MB for 5,000 lines, and at most 12 times each for 50,000.
"""

import argparse
import ast
import itertools
import os
import re
import subprocess
import sys
import tempfile
import time
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
SOURCES = {"launched": ROOT / "resources" / "examples", "guessed": ROOT / "tests" / "workloads"}
TARGET_MS = 300
TARGET_MB = 200
GROWTH = 12


def renamed(text, number):
    names = [node.name for node in ast.parse(text).body if hasattr(node, "name")]
    return re.sub(rf"(?<![.\w])({'|'.join(names)})\b(?=[(\[)])", rf"\1_{number}", text)


def generate(folder, lines):
    texts = [path.read_text() for path in sorted(folder.glob("*.py"))]
    parts = []
    for number, text in enumerate(itertools.cycle(text for text in texts if "@triton.jit" in text)):
        parts.append(renamed(text, number) + "\n\n")
        lines -= parts[-1].count("\n")
        if lines <= 0:
            return "".join(parts)


def measure(tilec, path):
    """Returns milliseconds, megabytes and the lines that say how each launch ended."""
    with tempfile.TemporaryFile() as output:
        start = time.perf_counter()
        child = subprocess.Popen([tilec, "check", path], stdout=output, stderr=subprocess.DEVNULL)
        usage = os.wait4(child.pid, 0)[2]
        seconds = time.perf_counter() - start
        output.seek(0)
        verdicts = output.read().decode().splitlines()
    return 1000 * seconds, usage.ru_maxrss / 1024, verdicts


def report(options, name, path):
    ms, mb, verdicts = min(measure(options.tilec, path) for _ in range(options.runs))
    good = sum(verdict.endswith(": ok") for verdict in verdicts)
    lines = path.read_text().count("\n")
    print(f"{name:24}{lines:7}{len(verdicts):10}{good:7}{ms:9.0f}{mb:7.0f}", flush=True)
    return ms, mb, 0 < good == len(verdicts)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="*", type=Path)
    parser.add_argument("--tilec", default=str(ROOT / "build" / "bin" / "tilec"))
    parser.add_argument("--runs", type=int, default=5)
    parser.add_argument("--keep", type=Path, help="leave the generated files in this folder")
    options = parser.parse_args()
    print(f"{'file':24}{'lines':>7}{'launches':>10}{'ok':>7}{'ms':>9}{'MB':>7}")
    met = True
    with tempfile.TemporaryDirectory() as scratch:
        for name, folder in SOURCES.items():
            limits = TARGET_MS, TARGET_MB
            for lines in (5_000, 50_000):
                path = (options.keep or Path(scratch)) / f"{name}_{lines}.py"
                path.write_text(generate(folder, lines))
                ms, mb, compiles = report(options, name, path)
                met &= compiles and ms <= limits[0] and mb <= limits[1]
                limits = GROWTH * ms, GROWTH * mb
    for path in options.files:
        report(options, path.name, path)
    return 0 if met else 1


if __name__ == "__main__":
    sys.exit(main())
