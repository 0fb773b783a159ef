"""Has Triton 3.6 compile Tilescope's TTIR of each launch to a cubin. It needs no GPU.

    python3 tests/libraries/ttir_in_triton.py tests/workloads/workloads.json CAPTURES
"""

import multiprocessing
import os
import sys
import tempfile
from pathlib import Path

from launches import Survey, first_error


def compile_in_triton(path, entry):
    """Runs in a process of its own, since Triton aborts on some input."""
    os.dup2(os.open(path.with_suffix(".log"), os.O_WRONLY | os.O_CREAT), sys.stderr.fileno())
    os.environ["TRITON_CACHE_DIR"] = str(path.parent)
    import triton
    from triton.backends.compiler import GPUTarget

    options = {name: entry[name] for name in ("num_warps", "num_stages") if name in entry}
    kernel = triton.compile(str(path), target=GPUTarget("cuda", 90, 32), options=options)
    assert kernel.asm["cubin"]


def fault_of(survey, processes, launch):
    with tempfile.TemporaryDirectory() as scratch:
        path = Path(scratch) / "kernel.ttir"
        result = survey.tilec("compile", *launch.words, "--emit=ttir", "--arch=sm_90", "-o", path)
        if result.returncode:
            return "no TTIR: " + first_error(result)
        process = processes.Process(target=compile_in_triton, args=(path, launch.entry))
        process.start()
        process.join()
        if process.exitcode == 0:
            return ""
        log = path.with_suffix(".log").read_text().splitlines()
        errors = [line for line in log if "error" in line.lower() or "Assertion" in line]
        return "refused: " + (errors[0] if errors else f"exit status {process.exitcode}")


def main():
    survey = Survey(__doc__)
    processes = multiprocessing.get_context("forkserver")
    processes.set_forkserver_preload(["triton"])
    return survey.tally(lambda launch: fault_of(survey, processes, launch), "compile in Triton")


if __name__ == "__main__":
    sys.exit(main())
