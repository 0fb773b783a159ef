"""Measures how fast a warm `tilec serve` follows edits, and how fast the interpreter runs.

    python3 tests/benchmarks/latency.py [--tilec build/bin/tilec] [--edits 15] [--cpu] [--server-only]

Each edit adds a statement that no earlier text had, so that nothing is found in a cache. A time
runs from sending the edit until the client has parsed the answer. The exit status is 1 if a median
misses its target. The last two columns are the time to the cubin after a new comment, and after an undo.

On a busy machine, --cpu counts the processor time of the server's threads instead, and that of the
interpreter on all its cores together. ptxas is then counted in steps of 10 ms.
"""

import argparse
import collections
import json
import os
import re
import statistics
import subprocess
import sys
import time
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
WORKLOADS = ROOT / "tests" / "workloads"
TYPES_TARGET_MS = 20
PTX_TARGET_MS = 100

# The launch, what changes in it, and the target in seconds.
INTERPRETED = [
    ("softmax 4096x4096", "softmax", 2,
     {"x_ptr": "fp16[4096,4096]", "out_ptr": "fp16[4096,4096]:out"}, "4096"),
    ("matmul 1024^3", "matmul_fp16", 5,
     {"a_ptr": "fp16[M,K]", "b_ptr": "fp16[N,K]", "out_ptr": "fp16[M,N]:out",
      "M": "1024", "N": "1024", "K": "1024"}, "cdiv(M,BLOCK_M)*cdiv(N,BLOCK_N)"),
]  # fmt: skip


class Server:
    def __init__(self, tilec):
        self.process = subprocess.Popen(
            [tilec, "serve"], stdin=subprocess.PIPE, stdout=subprocess.PIPE
        )
        self.count = 0
        self.request("initialize", {"initializationOptions": {"onDemand": True}})
        self.receive()

    def send(self, message):
        body = json.dumps({"jsonrpc": "2.0", **message}).encode()
        self.process.stdin.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))
        self.process.stdin.flush()

    def request(self, method, params):
        self.count += 1
        self.send({"id": self.count, "method": method, "params": params})

    def processor_times(self):
        """The seconds spent so far by the threads that each stage waits for."""
        spent = collections.Counter()
        for thread in Path(f"/proc/{self.process.pid}/task").iterdir():
            nanoseconds = int((thread / "schedstat").read_text().split()[0])
            spent[(thread / "comm").read_text().strip()] += nanoseconds * 1e-9
        ptx = spent.total() - spent["assembling"]
        fields = Path(f"/proc/{self.process.pid}/stat").read_text().split()
        cubin = spent.total() + (int(fields[15]) + int(fields[16])) / os.sysconf("SC_CLK_TCK")
        return {"types": ptx - spent["lowering"], "ptx": ptx, "cubin": cubin}

    def receive(self):
        header = self.process.stdout.readline()
        if not header:
            sys.exit("the server has stopped")
        self.process.stdout.readline()
        return json.loads(self.process.stdout.read(int(header.split(b":")[1])))


def spell(value):
    """A launch file's argument in the syntax of --arg. Its fill does not matter to the compiler."""
    return f"{value['dtype']}{value['shape']}" if isinstance(value, dict) else repr(value)


def edited(launch, number):
    """The launch's source with one more statement, which differs with `number`."""
    output = next(name for name, v in launch["args"].items() if isinstance(v, dict) and "output" in v)
    return f"{(WORKLOADS / launch['file']).read_text()}    tl.store({output} + {number}, 0)\n"


def time_texts(server, launch, texts, cpu):
    """The median milliseconds to types, to PTX and to the cubin, over the texts after the first."""
    uri = f"untitled:{launch['name']}.py"
    document = {"uri": uri, "version": 0, "text": ""}
    server.send({"method": "textDocument/didOpen", "params": {"textDocument": document}})
    edit = {
        "kernel": launch["kernel"],
        "launch": "default",
        "args": {name: spell(v) for name, v in (launch["args"] | launch["constants"]).items()},
        "options": {name: str(launch[name]) for name in ("num_warps", "num_stages")}
        | {"grid": ",".join(map(str, launch["grid"]))},
    }

    rows = []
    for version, text in enumerate(texts, 1):
        identity = {"uri": uri, "version": version}
        change = {"text": text}
        before = server.processor_times()
        start = time.perf_counter()
        server.send({
            "method": "textDocument/didChange",
            "params": {"textDocument": identity, "contentChanges": [change]},
        })  # fmt: skip
        job = {"job": version, "textDocument": identity, "kernel": edit["kernel"], "edits": [edit]}
        server.request("tilescope/compile", job)
        times = {}
        while "id" not in (message := server.receive()):
            times[message["params"].get("stage", "types")] = time.perf_counter() - start
        times["cubin"] = time.perf_counter() - start
        if message.get("result", {}).get("status") != "ok":
            sys.exit(f"{launch['name']} does not compile: {message}")
        if cpu:
            times = {stage: now - before[stage] for stage, now in server.processor_times().items()}
        rows.append([times[stage] * 1000 for stage in ("types", "ptx", "cubin")])
    return [statistics.median(column) for column in zip(*rows[1:], strict=True)]


def time_edits(server, launch, edits, cpu):
    return time_texts(server, launch, [edited(launch, n) for n in range(1, edits + 2)], cpu)


def describe_machine(cpu):
    model = re.search(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    cores = len(os.sched_getaffinity(0))
    print(f"{model[1] if model else 'Unknown CPU'}, {cores} cores, load {os.getloadavg()[0]:.1f}")
    print("Processor time.\n" if cpu else "Wall time.\n")


def time_interpreter(tilec, launch, arguments, grid, cpu):
    """Seconds for the whole command, which also compiles the kernel and fills its arrays."""
    command = [tilec, "run", WORKLOADS / "workloads.json", "--launch", launch, "--device", "cpu"]
    command += ["--grid", grid, *(f"--arg={name}={text}" for name, text in arguments.items())]
    clock = (lambda: os.times().children_user + os.times().children_system) if cpu else time.time
    start = clock()
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
    return clock() - start


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--tilec", default=ROOT / "build" / "bin" / "tilec")
    parser.add_argument("--edits", type=int, default=15)
    parser.add_argument("--cpu", action="store_true", help="count processor time, not wall time")
    parser.add_argument("--server-only", action="store_true", help="leave out the interpreter")
    options = parser.parse_args()

    describe_machine(options.cpu)
    print(f"Median of {options.edits} edits, in ms. Targets: {TYPES_TARGET_MS} and {PTX_TARGET_MS}.")
    print(f"{'':20}{'types':>8}{'PTX':>8}{'cubin':>8}{'comment':>9}{'undo':>8}")
    misses = 0
    server = Server(options.tilec)
    for launch in json.loads((WORKLOADS / "workloads.json").read_text())["launches"]:
        types, ptx, cubin = time_edits(server, launch, options.edits, options.cpu)
        comments = [f"# {n}\n" * n + edited(launch, 0) for n in range(options.edits + 1)]
        comment = time_texts(server, launch, comments, options.cpu)[-1]
        undo = time_texts(server, launch, comments[::-1][:8], options.cpu)[-1]
        missed = types > TYPES_TARGET_MS or ptx > PTX_TARGET_MS
        misses += missed
        figures = f"{types:8.1f}{ptx:8.1f}{cubin:8.1f}{comment:9.1f}{undo:8.1f}"
        print(f"{launch['name']:20}{figures}{'  missed' * missed}")
    if options.server_only:
        return 1 if misses else 0

    print("\nThe interpreter: the median of 3 whole commands, in seconds.")
    for title, launch, target, arguments, grid in INTERPRETED:
        runs = [time_interpreter(options.tilec, launch, arguments, grid, options.cpu) for _ in range(3)]
        seconds = statistics.median(runs)
        misses += seconds > target
        print(f"{title:20}{seconds:8.2f}  target {target}{'  missed' * (seconds > target)}")
    return 1 if misses else 0


if __name__ == "__main__":
    sys.exit(main())
