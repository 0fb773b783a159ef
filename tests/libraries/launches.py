"""What the scripts here share: their options, and the launches of launch files."""

import argparse
import json
import os
import re
import subprocess
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]


@dataclass
class Launch:
    path: Path
    entry: dict

    @property
    def source(self):
        return (self.path.parent / self.entry["file"]).resolve()

    @property
    def kernel(self):
        """Tells apart the kernels of one name in different files."""
        return f"{self.source.parent.name}/{self.source.name}:{self.entry['kernel']}"

    @property
    def words(self):
        return [self.path, "--launch", self.entry["name"]]


class Survey:
    def __init__(self, description, add_options=lambda parser: None):
        parser = argparse.ArgumentParser(description=description.splitlines()[0])
        parser.add_argument("paths", nargs="+", type=Path, help="launch files, or their folders")
        parser.add_argument("--tilec", default=ROOT / "build" / "bin" / "tilec")
        parser.add_argument("--jobs", type=int, default=len(os.sched_getaffinity(0)))
        parser.add_argument("--only", default="", help="a part of the kernels' names")
        add_options(parser)
        self.options = parser.parse_args()
        files = [
            file
            for path in self.options.paths
            for file in (sorted(path.glob("*.launches.json")) if path.is_dir() else [path])
        ]
        launches = [Launch(f, entry) for f in files for entry in json.loads(f.read_text())["launches"]]
        self.launches = [launch for launch in launches if self.options.only in launch.kernel]

    def tilec(self, *words):
        command = [self.options.tilec, *words]
        try:
            return subprocess.run(command, capture_output=True, text=True, timeout=60, check=False)
        except subprocess.TimeoutExpired:
            return subprocess.CompletedProcess(command, 1, "", "error: it took over a minute")

    def map(self, work, launches):
        with ThreadPoolExecutor(self.options.jobs) as pool:
            yield from zip(launches, pool.map(work, launches), strict=True)

    def tally(self, fault_of, passing):
        """Prints each launch's fault, and counts the kernels none of whose launches has one."""
        failed = set()
        for launch, fault in self.map(fault_of, self.launches):
            if fault:
                failed.add(launch.kernel)
                print(f"{launch.path.name} {launch.entry['name']}: {fault[:300]}", flush=True)
        kernels = len({launch.kernel for launch in self.launches})
        print(f"{kernels - len(failed)} of {kernels} kernels ({len(self.launches)} launches) {passing}")
        return 1 if failed or not kernels else 0


def first_error(result):
    errors = [line for line in result.stderr.splitlines() if "error: " in line]
    return re.sub(r"^\S*/", "", errors[0]) if errors else f"exit status {result.returncode}"
