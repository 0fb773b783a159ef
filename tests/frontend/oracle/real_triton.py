"""Drives the front end of whichever Triton is installed. Needs no GPU."""

import ast
import contextlib
import functools
import json
import linecache
import os
import sys
import warnings

import triton
import triton.language as tl
from triton._C.libtriton import ir
from triton.backends.compiler import GPUTarget
from triton.compiler import ASTSource, make_backend

warnings.simplefilter("ignore")
RELEASE = ".".join(triton.__version__.split(".")[:2])
IS_OLD = RELEASE == "3.1"
ORACLE_FAILED = 77
TARGET = GPUTarget("cuda", 90, 32)
BACKEND = make_backend(TARGET)
OPTIONS = BACKEND.parse_options({} if IS_OLD else {"sanitize_overflow": False})

# Triton parses a function anew at each call, and asks a GPU whether it has descriptors.
parse = functools.lru_cache(256)(ast.parse)
triton.JITFunction.parse = lambda self: parse(self.src)
if not IS_OLD:
    from triton.language.semantic import TritonSemantic

    TritonSemantic._has_native_tma = lambda self: True


@functools.cache
def context():
    made = ir.context()
    ir.load_dialects(made)
    BACKEND.load_dialects(made)
    return made


def load(text, scope, path="<program>"):
    """Runs `text` in `scope`, where Triton can find its source."""
    linecache.cache[path] = (len(text), None, text.splitlines(True), path)
    scope["__name__"] = "program"
    exec(compile(text, path, "exec"), scope)
    return scope


def source_of(kernel):
    """Each parameter is annotated with its type, or is a constexpr with a default."""
    constants = {p.name: p.default for p in kernel.params if p.is_constexpr}
    types = kernel.fn.__annotations__
    signature = {p.name: "constexpr" if p.is_constexpr else types[p.name] for p in kernel.params}
    return ASTSource(kernel, signature, constants)


def make_ir(kernel):
    """Raises a RuntimeError if the IR fails its verifier."""
    if IS_OLD:
        module = source_of(kernel).make_ir(OPTIONS, BACKEND.get_codegen_implementation(), context())
        if not module.verify():
            raise RuntimeError("invalid IR")
        return module
    hooks = BACKEND.get_codegen_implementation(OPTIONS)
    return source_of(kernel).make_ir(TARGET, OPTIONS, hooks, BACKEND.get_module_map(), context())


def is_sound(value, builder):
    """With a wrong `acc`, `tl.dot` claims one type and builds another, which fails at any use."""
    if not isinstance(value, tl.tensor) or value.dtype.name == "void":
        return True
    return str(value.handle.get_type()) == str(value.type.to_ir(builder))


def spell_dtype(dtype):
    if dtype.is_ptr():
        return "*" + spell_dtype(dtype.element_ty)
    return dtype.name.replace("uint", "u").replace("int", "i")


def spell_shape(shape):
    return str([int(getattr(size, "value", size)) for size in shape]) if len(shape) else ""


def describe(value):
    """As Tilescope's `tl.static_print` shows it."""
    while isinstance(value, tl.constexpr):
        value = value.value
    if isinstance(value, tl.tensor):
        if value.dtype.is_ptr() and value.dtype.element_ty.is_block():
            block = value.dtype.element_ty
            return f"block *{spell_dtype(block.scalar)}{spell_shape(block.shape)}"
        is_void = value.dtype.name == "void"
        return "None" if is_void else spell_dtype(value.dtype) + spell_shape(value.shape)
    if type(value).__name__ == "tensor_descriptor":
        return f"descriptor *{spell_dtype(value.dtype)}{spell_shape(value.block_shape)}"
    if type(value).__name__ in ("tuple", "list"):
        return "(" + ", ".join(map(describe, value)) + ")"
    return str(value)


@contextlib.contextmanager
def silenced():
    """Triton prints the IR that fails its verifier."""
    sys.stdout.flush()
    saved = [os.dup(1), os.dup(2)]
    with open(os.devnull, "w") as nowhere:
        for descriptor in (1, 2):
            os.dup2(nowhere.fileno(), descriptor)
    try:
        yield
    finally:
        sys.stdout.flush()
        for descriptor, original in zip((1, 2), saved, strict=True):
            os.dup2(original, descriptor)
            os.close(original)


def in_child(function, items):
    """`function` of each item, as far as the first at which Triton aborts the process."""
    reader, writer = os.pipe()
    if os.fork() == 0:
        try:
            with os.fdopen(writer, "w") as pipe, silenced():
                for item in items:
                    print(json.dumps(function(item)), file=pipe, flush=True)
        except Exception as error:
            print("the oracle itself failed:", repr(error), file=sys.stderr)
            os._exit(ORACLE_FAILED)
        os._exit(0)
    os.close(writer)
    with os.fdopen(reader) as pipe:
        results = [json.loads(line) for line in pipe]
    if os.waitstatus_to_exitcode(os.wait()[1]) == ORACLE_FAILED:
        sys.exit(ORACLE_FAILED)
    return results


def each_safely(function, items, after_abort, batch=200):
    """`function` of each item, or `after_abort` of it where Triton aborts."""
    context()
    results = []
    while len(results) < len(items):
        some = items[len(results) : len(results) + batch]
        done = in_child(function, some)
        results += done
        if len(done) < len(some):
            results.append(after_abort(some[len(done)]))
    return results
