"""Runs captured launches with Tilescope, and compares every array with what Triton left in it.

    python3 tests/libraries/replay_captures.py CAPTURES [--device cpu]

CAPTURES comes from `tilec capture --results`. Integers must be equal. A float may differ by a share
of the largest magnitude in its array, set by the coarsest arithmetic that the launch may do.
"""

import json
import sys
import tempfile
from pathlib import Path

import numpy
from launches import Survey, first_error

TOLERANCES = {"fp8e5": 2**-2, "fp8e4nv": 2**-3, "bf16": 2**-6, "fp16": 2**-9, "fp32": 2**-16}
TF32_TOLERANCE = 2**-9
STORED = {"BOOL": "u1", "BF16": "u2", "F8_E4M3": "u1", "F8_E5M2": "u1"}


def read_safetensors(path, key):
    data = path.read_bytes()
    start = 8 + int.from_bytes(data[:8], "little")
    entry = json.loads(data[8:start])[key]
    kind = entry["dtype"]
    begin, end = entry["data_offsets"]
    stored = STORED.get(kind) or f"{kind[0].lower()}{int(kind[1:]) // 8}"
    values = numpy.frombuffer(data[start + begin : start + end], stored)
    return (values.astype("u4") << 16).view("f4") if kind == "BF16" else values


def read_saved(folder, name):
    plain = folder / f"{name}.npy"
    if plain.exists():
        return numpy.load(plain).ravel()
    return read_safetensors(folder / f"{name}.safetensors", name)


def difference(ours, theirs):
    """As a share of the largest magnitude."""
    if theirs.dtype.kind != "f":
        return 0 if numpy.array_equal(ours, theirs) else numpy.inf
    finite = numpy.isfinite(theirs)
    if not numpy.array_equal(ours[~finite], theirs[~finite], equal_nan=True):
        return numpy.inf
    ours, theirs = ours[finite].astype("f8"), theirs[finite].astype("f8")
    worst = numpy.abs(ours - theirs).max(initial=0)
    return worst and worst / max(numpy.abs(theirs).max(), 1e-300)


def fault_of(survey, launch):
    expected = launch.entry["expect"]
    arrays = {n: a for n, a in launch.entry["args"].items() if isinstance(a, dict) and "shape" in a}
    tolerance = max(TOLERANCES.get(array["dtype"], 0) for array in arrays.values())
    if "tt.dot" in survey.tilec("compile", *launch.words, "--emit", "ttir").stdout:
        tolerance = max(tolerance, TF32_TOLERANCE)
    with tempfile.TemporaryDirectory() as scratch:
        before, after = Path(scratch) / "before", Path(scratch) / "after"
        saving = ["--save-inputs", before, "--save", after]
        result = survey.tilec("run", *launch.words, "--device", survey.options.device, *saving)
        if not after.exists():
            return first_error(result)
        for name in arrays:
            if stored := expected.get(name):
                theirs = read_safetensors(launch.path.parent / stored["file"], stored["key"])
            else:
                theirs = read_saved(before, name)
            share = difference(read_saved(after, name), theirs)
            if not share <= tolerance:
                return f"{name} differs by {share:.2g} of its largest value; {tolerance:.2g} is allowed"
    return ""


def main():
    survey = Survey(__doc__, lambda parser: parser.add_argument("--device", default="cuda"))
    # A launch that changed no array shows nothing.
    survey.launches = [launch for launch in survey.launches if "expect" in launch.entry]
    passing = f"give Triton's results on {survey.options.device}"
    return survey.tally(lambda launch: fault_of(survey, launch), passing)


if __name__ == "__main__":
    sys.exit(main())
