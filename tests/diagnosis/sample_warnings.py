"""Draws a random sample of the warnings that tilec gives on kernel libraries.

Each path is a folder of Python files, or of launch files from `tilec capture`. A warning that
several launches share counts once. The sample is printed with its source lines, to be judged, and
`--score FILE` counts the verdicts that were kept.
"""

import argparse
import csv
import json
import random
import subprocess
import sys
import tempfile
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]


def files_in(folder):
    sources = [file for file in folder.rglob("*.py") if "triton.jit" in file.read_text()]
    return sorted([*sources, *folder.rglob("*.launches.json")])


def check(tilec, file):
    result = subprocess.run(
        [tilec, "check", "--json", file], capture_output=True, text=True, check=False
    )
    if not result.stdout:
        print(f"{file}: exit status {result.returncode}", file=sys.stderr)
    return json.loads(result.stdout)["kernels"] if result.stdout else []


def launch_with_floats(kernel, file, dtype):
    """Gives the dtype to the guessed arrays of floats. Outputs stay fp32, as many must."""
    names = [
        each["name"]
        for each in kernel["arguments"]
        if each["origin"] == "guess"
        and each["value"].lstrip("*").startswith(("fp32[", "fp16[", "bf16["))
        and not (dtype != "fp32" and each["value"].endswith((":out", ":zeros")))
    ]
    arguments = {name: {"pointer": dtype} for name in names}
    return {
        "name": f"{kernel['name']} {kernel['launch']} {dtype}",
        "file": str(file),
        "kernel": kernel["name"],
        "args": arguments,
    }


def warnings_of(options, file):
    kernels = check(options.tilec, file)
    sound = [kernel for kernel in kernels if kernel["status"] == "ok" and file.suffix == ".py"]
    launches = [
        launch_with_floats(kernel, file, dtype) for kernel in sound for dtype in options.floats
    ]
    if launches:
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder) / "typed.launches.json"
            path.write_text(json.dumps({"version": 1, "launches": launches}))
            kernels += [kernel for kernel in check(options.tilec, path) if kernel["status"] == "ok"]
    return [
        {**finding, "file": str(Path(finding["file"]).resolve()), "launch": kernel["launch"]}
        for kernel in reversed(kernels)
        for finding in kernel["findings"]
        if finding["severity"] == "warning" and "file" in finding
    ]


def draw(warnings, options):
    distinct = {(each["file"], each["line"], each["rule"]): each for each in warnings}
    order = [distinct[key] for key in sorted(distinct)]
    random.Random(options.seed).shuffle(order)
    print("all warnings:", dict(Counter(each["rule"] for each in order).most_common()))
    taken = Counter()
    for warning in order:
        if taken[warning["rule"]] < options.per_rule and taken.total() < options.count:
            taken[warning["rule"]] += 1
            yield warning


def show(warning, context):
    print(
        f"\n{warning['file']}:{warning['line']} ({warning['launch']}) [{warning['rule']}] {warning['message']}"
    )
    lines = Path(warning["file"]).read_text().splitlines()
    for number in range(
        max(1, warning["line"] - context), min(len(lines), warning["line"] + context) + 1
    ):
        print(f"{'>' if number == warning['line'] else ' '} {lines[number - 1]}")


def score(path):
    rows = list(
        csv.DictReader(
            (line for line in path.read_text().splitlines() if line[0] != "#"), delimiter="\t"
        )
    )
    totals = Counter(row["rule"] for row in rows)
    good = Counter(row["rule"] for row in rows if row["verdict"] == "right")
    for rule, total in totals.most_common():
        print(f"{rule}: {good[rule]} of {total}")
    print(f"{good.total()} of {totals.total()} are right and worth reading")


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("folders", nargs="*", type=Path)
    parser.add_argument("--tilec", default=ROOT / "build" / "bin" / "tilec")
    parser.add_argument(
        "--floats", action="append", default=[], help="also with float arrays of this dtype"
    )
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--count", type=int, default=100)
    parser.add_argument("--per-rule", type=int, default=15)
    parser.add_argument("--context", type=int, default=3, help="source lines on each side")
    parser.add_argument("--jobs", type=int, default=1)
    parser.add_argument("--cache", type=Path, help="keeps all warnings, for another draw")
    parser.add_argument("--score", type=Path)
    options = parser.parse_args()
    if options.score:
        return score(options.score)
    if options.folders:
        files = [file for folder in options.folders for file in files_in(folder.resolve())]
        with ThreadPoolExecutor(options.jobs) as pool:
            warnings = [
                each
                for found in pool.map(lambda file: warnings_of(options, file), files)
                for each in found
            ]
        if options.cache:
            options.cache.write_text(json.dumps(warnings))
    elif options.cache:
        warnings = json.loads(options.cache.read_text())
    else:
        parser.error("give folders, --cache or --score")
    for warning in sorted(draw(warnings, options), key=lambda each: each["rule"]):
        show(warning, options.context)


if __name__ == "__main__":
    main()
