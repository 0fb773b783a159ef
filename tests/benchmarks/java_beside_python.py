"""Runs and times the Java-Triton examples beside their Python twins on a GPU, at the same tiles.

    python3 tests/benchmarks/java_beside_python.py [--tilec build/bin/tilec]

Each Java kernel gets the arrays that the Python one was given, and must give its result to 0.2%,
plus 0.01 in fp16. The exit status is 1 if one does not, or if two times differ by more than 10%.
"""

import argparse
import json
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
EXAMPLES = ROOT / "resources" / "examples"

# The two files, their options, and each parameter's two names and value. The output comes last.
PAIRS = [
    ("vector_add.py", "VectorAdd.java", ["--grid", "16384"],
     [("n", "n", "16777216"), ("a_ptr", "a", "fp32[n]"), ("b_ptr", "b", "fp32[n]"),
      ("sum_ptr", "sum", "fp32[n]:out")]),
    ("softmax.py", "Softmax.java", ["--grid", "8192"],
     [("cols", "cols", "2000"), ("row_stride", "rowStride", "2000"),
      ("x_ptr", "x", "fp32[8192,2000]"), ("out_ptr", "out", "fp32[8192,2000]:out")]),
    ("matmul.py", "Matmul.java", ["--grid", "16,16", "--num-warps", "8"],
     [("M", "M", "2048"), ("N", "N", "2048"), ("K", "K", "2048"), ("a_ptr", "a", "fp16[M,K]"),
      ("b_ptr", "b", "fp16[K,N]"), ("out_ptr", "out", "fp16[M,N]:out")]),
]  # fmt: skip


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tilec", default=str(ROOT / "build" / "bin" / "tilec"))
    tilec = parser.parse_args().tilec

    def call(command, file, options, arguments):
        words = [f"--arg={name}={value}" for name, value in arguments.items()]
        return subprocess.run([tilec, command, EXAMPLES / file, *options, *words], stdout=subprocess.PIPE, text=True, check=False)

    def median(file, options, arguments):
        report = json.loads(call("bench", file, [*options, "--json"], arguments).stdout)
        return report["launches"][0]["median_us"]

    met = True
    print(f"{'kernel':16}{'Python us':>10}{'Java us':>10}{'ratio':>7}  results")
    for python, java, options, parameters in PAIRS:
        in_python = {name: value for name, _, value in parameters}
        in_java = {name: value for _, name, value in parameters}
        with tempfile.TemporaryDirectory() as saved:
            call("run", python, [*options, "--device=cuda", f"--save={saved}"], in_python).check_returncode()
            *inputs, output = [(name, f"@{saved}/{twin}.npy") for twin, name, value in parameters if "[" in value]
            slack = 0.01 if "fp16" in parameters[-1][2] else 0
            checks = ["--device=cuda", "--rtol=2e-3", f"--atol={slack}", "--expect={}={}".format(*output)]
            agrees = call("run", java, [*options, *checks], in_java | dict(inputs)).returncode == 0
        times = median(python, options, in_python), median(java, options, in_java)
        ratio = times[1] / times[0]
        print(f"{java:16}{times[0]:10.1f}{times[1]:10.1f}{ratio:7.2f}  {'agree' if agrees else 'DIFFER'}")
        met &= agrees and abs(ratio - 1) <= 0.1
    return 0 if met else 1


if __name__ == "__main__":
    sys.exit(main())
