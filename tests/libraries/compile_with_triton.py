"""Answers survey.py: does real Triton compile this kernel for sm_90, with these arguments?

Each line of input is a request, and each line of output says why not, or is empty. The libraries
are told that there is an H100, since they choose their code by it.
"""

import gc
import importlib
import json
import os
import re
import signal
import sys
import tempfile
import types
from pathlib import Path

import torch
import triton
import triton.language as tl
from survey import WRITE_IN_PTX, WRITE_IN_TTIR
from triton.backends.compiler import GPUTarget
from triton.runtime.jit import JITFunction, MockTensor
from triton.tools.tensor_descriptor import TensorDescriptor

TARGET = GPUTarget("cuda", 90, 32)
DTYPES = {
    "i1": torch.bool,
    "fp8e4nv": torch.float8_e4m3fn,
    "fp8e5": torch.float8_e5m2,
    "bf16": torch.bfloat16,
    **{f"fp{bits}": getattr(torch, f"float{bits}") for bits in (16, 32, 64)},
    **{f"i{bits}": getattr(torch, f"int{bits}") for bits in (8, 16, 32, 64)},
    **{f"u{bits}": getattr(torch, f"uint{bits}") for bits in (8, 16, 32, 64)},
}


def pretend_to_have_a_gpu():
    sizes = {"max_shared_mem": 232448, "multiprocessor_count": 132}
    triton.runtime.driver.set_active(
        types.SimpleNamespace(
            get_current_device=lambda: 0,
            get_current_stream=lambda device: 0,
            get_current_target=lambda: TARGET,
            get_active_torch_device=lambda: torch.device("cpu"),
            get_benchmarker=lambda: None,
            utils=types.SimpleNamespace(get_device_properties=lambda device: sizes),
        )
    )
    torch.cuda.get_device_name = lambda *_: "NVIDIA H100"
    torch.cuda.get_device_capability = lambda *_: (9, 0)
    torch.cuda.device_count = lambda: 1
    torch.cuda.current_device = lambda: 0


def value_of(text, arguments, scope):
    """`text` is in the syntax of --arg."""
    if same := re.fullmatch(r"same\((\w+)\)", text):
        return value_of(arguments[same[1]], arguments, scope)
    if text.startswith("*"):
        return MockTensor(DTYPES[text[1:]])
    if array := re.match(r"(\w+)\[([\d,]*)\].*:(block|offset)\(([\d,]+)\)", text):
        shape, numbers = (json.loads(f"[{array[i]}]") for i in (2, 4))
        tensor = torch.empty(shape, dtype=DTYPES[array[1]])
        if array[3] == "block":
            return TensorDescriptor.from_tensor(tensor, numbers)
        return tensor.new_empty(numbers[0] + 1)[numbers[0] :]
    dtype, _, value = text.partition("=")
    if dtype in DTYPES:
        text = value or ("0.5" if DTYPES[dtype].is_floating_point else "3")
    return eval(text, {"tl": tl, "inf": float("inf"), "nan": float("nan"), **scope})


def find_kernel(module, name):
    kernel = getattr(module, name, None)
    while kernel is not None and not isinstance(kernel, JITFunction):
        kernel = getattr(kernel, "fn", None) or getattr(kernel, "__wrapped__", None)
    if kernel is not None:
        return kernel
    for found in gc.get_objects():
        if type(found) is JITFunction and (found.__module__, found.__name__) == (module.__name__, name):
            return found
    raise LookupError("importing its file does not define it")


def gather_tuples(values):
    """Arguments named xs.0 and xs.1 are the items of xs."""
    while nested := [name for name in values if "." in name]:
        owner = max(nested, key=lambda name: name.count(".")).rpartition(".")[0]
        items = [name for name in nested if name.rpartition(".")[0] == owner]
        values[owner] = tuple(values.pop(f"{owner}.{i}") for i in range(len(items)))
    return values


def front_end_only(source, target, options):
    backend = triton.compiler.make_backend(target)
    options = backend.parse_options(options)
    context = triton._C.libtriton.ir.context()
    triton._C.libtriton.ir.load_dialects(context)
    backend.load_dialects(context)
    functions = backend.get_codegen_implementation(options)
    module = source.make_ir(target, options, functions, backend.get_module_map(), context)
    return types.SimpleNamespace(asm={"ttir": str(module)})


def compile_kernel(module, request):
    kernel = find_kernel(module, request["kernel"])
    texts = request["arguments"]
    values = gather_tuples({name: value_of(texts[name], texts, vars(module)) for name in texts})
    options = {name: int(text) for name, text in request["options"].items()}
    if request["quick"]:
        kernel.device_caches[0]
        kernel.compile = front_end_only
    code = kernel.run(grid=(1,), warmup=True, **{**options, **values}).asm
    found = (
        WRITE_IN_TTIR.search(code["ttir"]) if request["quick"] else WRITE_IN_PTX.search(code["ptx"])
    )
    return "" if found else "no store survives"


def describe(error):
    while error.__cause__:
        error = error.__cause__
    lines = str(getattr(error, "error_message", None) or error).strip().splitlines()
    return f"{type(error).__name__}: {lines[-1] if lines else ''}"


def import_file(root, file):
    """A package whose __init__.py fails is passed over, since the file may not need it."""
    parts = Path(file).with_suffix("").parts
    for depth in range(1, len(parts)):
        name = ".".join(parts[:depth])
        try:
            importlib.import_module(name)
        except Exception:
            sys.modules[name] = types.ModuleType(name)
            sys.modules[name].__path__ = [str(Path(root, *parts[:depth]))]
    return importlib.import_module(".".join(parts))


def answer(request):
    if request["root"] not in sys.path:
        sys.path.append(request["root"])
    try:
        module = import_file(request["root"], request["file"])
    except Exception as error:
        return f"its file cannot be imported: {describe(error)}"
    if "kernel" not in request:
        return ""
    # In a child, since the compiler may abort.
    with tempfile.TemporaryDirectory() as folder:
        verdict = Path(folder) / "verdict"
        if (child := os.fork()) == 0:
            os.environ["TRITON_CACHE_DIR"] = folder
            signal.alarm(900)
            try:
                verdict.write_text(compile_kernel(module, request))
            except Exception as error:
                verdict.write_text(describe(error))
            os._exit(0)
        os.waitpid(child, 0)
        return verdict.read_text() if verdict.exists() else "it crashed, or took 15 minutes"


def main():
    answers = os.fdopen(os.dup(1), "w")
    for stream in (1, 2):
        os.dup2(os.open(os.devnull, os.O_WRONLY), stream)
    pretend_to_have_a_gpu()
    # This digest of Triton's own files takes a second, which the children then share.
    triton.runtime.cache.triton_key()
    for line in sys.stdin:
        print(json.dumps(answer(json.loads(line))), file=answers, flush=True)


if __name__ == "__main__":
    main()
