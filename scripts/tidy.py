"""Runs clang-tidy on the translation units that have changed since they last passed.

A pass is remembered under a digest of all that it depends on: the file, the project's headers
that it includes, its flags, the configuration and the linter's version. No path of the checkout
goes into the digest, so checkouts share one cache.
"""

import argparse
import functools
import hashlib
import json
import os
import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
CLANG_TIDY = "clang-tidy-22"
JOBS = len(os.sched_getaffinity(0))
INCLUDE = re.compile(r'^\s*#\s*include\s*"([^"]+)"', re.MULTILINE)


@dataclass(frozen=True)
class Unit:
    source: Path
    command: str

    def prerequisites(self, build: Path) -> list[str]:
        """The build targets that make its generated and precompiled headers."""
        owners = re.findall(r"-o \S*CMakeFiles/(\w+)\.dir/", self.command)
        precompiled = re.findall(r"-include-pch -Xclang (\S+)", self.command)
        generated = [f"cmake_object_order_depends_target_{owner}" for owner in owners]
        return generated + [os.path.relpath(build / header, build) for header in precompiled]


@functools.cache
def read(path: Path) -> str:
    return path.read_text(errors="surrogateescape")


def included_files(source: Path, build: Path) -> set[Path]:
    """`source` and every file of the project that it includes, directly or not."""
    found: set[Path] = set()
    pending = [source]
    while pending:
        path = pending.pop()
        if path in found:
            continue
        found.add(path)
        for name in INCLUDE.findall(read(path)):
            places = (path.parent / name, ROOT / name, build / "generated" / name)
            pending.extend(place.resolve() for place in places if place.is_file())
    return found


def digest(unit: Unit, build: Path, setup: str) -> str:
    parts = [setup, unit.command]
    parts += sorted(read(path) for path in included_files(unit.source, build))
    text = "\0".join(parts).replace(str(build), "$BUILD").replace(str(ROOT), "$ROOT")
    return hashlib.sha256(text.encode(errors="surrogateescape")).hexdigest()


def ninja(build: Path, *targets: str) -> None:
    jobs = str(JOBS)
    subprocess.run(["ninja", "-C", str(build), "--quiet", "-j", jobs, *targets], check=True)


def find_units(files: list[Path], build: Path) -> list[Unit]:
    """The units among `files`. A header is checked as part of the units that include it."""
    ninja(build, "build.ninja")
    entries = json.loads((build / "compile_commands.json").read_text())
    commands = {Path(entry["file"]).resolve(): entry["command"] for entry in entries}
    sources = [path.resolve() for path in files if path.suffix == ".cpp"]
    for source in sources:
        if source not in commands:
            print(f"{source}: not part of this build, so not checked by {CLANG_TIDY}")
    return [Unit(source, commands[source]) for source in sources if source in commands]


def check(unit: Unit, build: Path, stamp: Path) -> bool:
    command = [CLANG_TIDY, "--quiet", "-p", str(build), str(unit.source)]
    result = subprocess.run(command, capture_output=True, text=True, check=False)
    if result.returncode == 0:
        stamp.touch()
    else:
        print(result.stdout or result.stderr, end="", flush=True)
    return result.returncode == 0


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--build", type=Path, required=True)
    parser.add_argument("--cache", type=Path, required=True)
    parser.add_argument("files", type=Path, nargs="+")
    options = parser.parse_args()
    build = options.build.resolve()
    options.cache.mkdir(parents=True, exist_ok=True)

    units = find_units(options.files, build)
    if not units:
        return 0
    ninja(build, *sorted({target for unit in units for target in unit.prerequisites(build)}))

    version = subprocess.check_output([CLANG_TIDY, "--version"], text=True)
    setup = " ".join(re.findall(r"version \S+", version)) + read(ROOT / ".clang-tidy")
    stamps = {unit: options.cache / digest(unit, build, setup) for unit in units}
    changed = [unit for unit in units if not stamps[unit].exists()]
    print(f"{CLANG_TIDY}: {len(changed)} of {len(units)} files to check", flush=True)
    with ThreadPoolExecutor(JOBS) as pool:
        passed = list(pool.map(lambda unit: check(unit, build, stamps[unit]), changed))
    return 0 if all(passed) else 1


if __name__ == "__main__":
    sys.exit(main())
