"""Asks the real Triton what the front end's tests expect. Needs triton 3.6, and no GPU.

ask_triton.py record [TEXT]  rewrites answers.json, or only its questions that hold TEXT
ask_triton.py inputs         checks the refusals in inputs/kernels, and inputs/python/known.py
"""

import ast
import contextlib
import json
import linecache
import os
import re
import runpy
import sys
import warnings
from pathlib import Path

import triton
import triton.language as tl
from triton._C.libtriton import ir
from triton.backends.compiler import GPUTarget
from triton.compiler import ASTSource, CompilationError, make_backend
from triton.language.extra.cuda import libdevice

HERE = Path(__file__).parent
TARGET = GPUTarget("cuda", 90, 32)
BACKEND = make_backend(TARGET)
OPTIONS = BACKEND.parse_options({"sanitize_overflow": False})

DTYPES = "i1 i8 i16 i32 i64 u8 u16 u32 u64 fp8e4nv fp8e5 fp16 bf16 fp32 fp64".split()
LITERALS = "True 0 3 (-3) 300 70000 2**31 2**40 (-2**40) 2**63 2**64 0.0 1.5 1e-40 1e39".split()
LITERALS = [f"({text})" if "**" in text and text[0] != "(" else text for text in LITERALS]
VALUES = [*LITERALS, "(-0.0)", "0.1", "1e-7", "1e-8", "0.1234567", "65519.999999", "(-1e9)", "3.3e38"]
OPERANDS = {"none": [""], "tiles": DTYPES, "all": DTYPES + LITERALS, "values": VALUES}
OPERANDS["external"] = ["fp16", "fp32", "fp64", "i32", "i64", "u32", "u64"]

# A and B stand for a 32x32 tile or a literal, and PA for pointers to A's dtype.
PAIRS = [f"A {op} B" for op in "+ - * / // % & | ^ << >> == < and".split()] + [
    f"tl.{name}(A, B)" for name in "maximum minimum fdiv div_rn umulhi".split()
] + ["tl.where(cell > 0, A, B)", "tl.clamp(A, B, B)", "tl.fma(A, B, B)", "max(A, B)"]
TILE_PAIRS = [
    "A.to(B.dtype)", "A.to(B.dtype, bitcast=True)", "A.to(B.dtype, fp_downcast_rounding='rtz')",
    "tl.dot(A, B)", "tl.dot(A, A, B)", "tl.dot(A, A, out_dtype=B.dtype)",
    "tl.dot(A, A, B, out_dtype=B.dtype)", "tl.join(A, B)", "tl.sum(A, 0, dtype=B.dtype)",
    "tl.atomic_cas(PA, B, B)",
]
TILE_AND_ANY = [
    "PA + B", "PA - B", "tl.load(PA, cell > 0, B)", "tl.store(PA, B)", "tl.atomic_add(PA, B)",
    "tl.atomic_max(PA, B)", "tl.atomic_xor(PA, B)", "tl.atomic_xchg(PA, B)", "tl.cdiv(A, B)",
    "tl.cast(B, A.dtype)",
]
SINGLES = ["A", "-A", "+A", "~A", "not A", "tl.where(A, 1, 2.0)"] + [
    f"tl.{name}(A)" for name in "abs exp log2 sqrt sqrt_rn rsqrt floor erf sigmoid".split()
]
TILE_SINGLES = ["A.exp()", "tl.softmax(A)", "tl.zeros_like(A)", "tl.topk(A, 4)", "tl.sort(A)"] + [
    f"tl.{name}(A, 1)"
    for name in "sum max min argmax xor_sum reduce_or cumsum cumprod flip".split()
] + ["tl.max(A, 0, return_indices=True)[0]", "tl.rand(7, A)", "tl.randint(A, cell)", "tl.randn(7, A)"]
# The last constant that each of these makes is recorded, not its type.
CONSTANTS = ["tl.full((), B, A.dtype)"]

PRELUDE = """import triton
import triton.language as tl
from triton.language.extra.cuda import libdevice

@triton.jit
def kernel({parameters}):
    cell = tl.arange(0, 32)[:, None] + tl.arange(0, 32)[None, :]
"""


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


def make_ir(source):
    context = ir.context()
    ir.load_dialects(context)
    BACKEND.load_dialects(context)
    hooks = BACKEND.get_codegen_implementation(OPTIONS)
    return source.make_ir(TARGET, OPTIONS, hooks, BACKEND.get_module_map(), context)


def spell(value):
    if not isinstance(value, tl.tensor) or value.dtype.name == "void":
        return "None"
    element = value.dtype.element_ty if value.dtype.is_ptr() else value.dtype
    name = "*" * value.dtype.is_ptr() + element.name.replace("uint", "u").replace("int", "i")
    shape = [size.value for size in value.shape]
    return name if shape == [32, 32] else f"{name}[{','.join(map(str, shape))}]"


def is_sound(value, builder):
    """With a wrong `acc`, `tl.dot` claims one type and builds another, which fails at any use."""
    is_void = value.dtype.name == "void"
    return is_void or str(value.handle.get_type()) == str(value.type.to_ir(builder))


def compile_probes(dtypes, expressions):
    """Types the expressions in one kernel. Gives their answers and the IR, or None if it is invalid."""
    answers = []

    @tl.core.builtin
    def probe(_semantic=None, _generator=None):
        for expression in expressions:
            try:
                value = _generator.visit(ast.parse(expression, mode="eval").body)
                value = _semantic.to_tensor(value)
                answers.append(spell(value) if is_sound(value, _semantic.builder) else "-")
            except (CompilationError, ValueError):
                answers.append("-")

    text = PRELUDE.format(parameters=", ".join(f"base_{dtype}" for dtype in dtypes))
    for dtype in dtypes:
        text += f"    p_{dtype} = base_{dtype} + cell\n    {dtype} = tl.load(p_{dtype})\n"
    text += "    probe()\n"
    linecache.cache["<probe>"] = (len(text), None, text.splitlines(True), "<probe>")
    scope = {"__name__": "probe", "probe": probe}
    exec(compile(text, "<probe>", "exec"), scope)
    try:
        signature = {f"base_{dtype}": f"*{dtype}" for dtype in dtypes}
        return answers, make_ir(ASTSource(scope["kernel"], signature))
    except RuntimeError:
        return answers, None


def ask(template, a, choices, wants_constant):
    def one_kernel(some):
        names = [{"A": a, "PA": f"p_{a}", "B": b} for b in some]
        texts = [re.sub(r"\b(PA|A|B)\b", lambda m, n=n: n[m[1]], template) for n in names]
        return compile_probes([d for d in DTYPES if d == a or d in some], texts)

    if not wants_constant:
        answers, module = one_kernel(choices)
        if module is not None:
            return answers
    answers = []
    for b in choices:
        (answer,), module = one_kernel([b])
        if module is not None and wants_constant and answer != "-":
            answer = re.findall(r"arith\.constant (\S+)", str(module))[-1]
        answers.append("-" if module is None else answer)
    return answers


def in_child(function, *arguments):
    """Its result, or None if Triton aborts the process."""
    reader, writer = os.pipe()
    if os.fork() == 0:
        with os.fdopen(writer, "w") as pipe:
            json.dump(function(*arguments), pipe)
        os._exit(0)
    os.close(writer)
    with os.fdopen(reader) as pipe:
        text = pipe.read()
    os.wait()
    return json.loads(text) if text else None


def ask_rows(template, firsts, seconds):
    """A list of answers for each of `firsts`. An abort counts as a refusal."""
    rows = in_child(lambda: [ask(template, a, seconds, template in CONSTANTS) for a in firsts])
    if rows is not None:
        return rows
    if len(firsts) > 1:
        return [ask_rows(template, [a], seconds)[0] for a in firsts]
    return [[ask_rows(template, firsts, [b])[0][0] if len(seconds) > 1 else "-" for b in seconds]]


def external_functions():
    for name, function in vars(libdevice).items():
        if tl.core.is_builtin(function):
            count = function.__wrapped__.__code__.co_argcount - 1
            operands = ["A"] * max(count - 1, 1) + ["B"] * (count > 1)
            yield f"libdevice.{name}({', '.join(operands)})", "external" if count > 1 else "none"


def record(text=""):
    questions = [
        *((template, "all", "all") for template in PAIRS),
        *((template, "tiles", "tiles") for template in TILE_PAIRS),
        *((template, "tiles", "all") for template in TILE_AND_ANY),
        *((template, "all", "none") for template in SINGLES),
        *((template, "tiles", "none") for template in TILE_SINGLES),
        *((template, "tiles", "values") for template in CONSTANTS),
    ]
    questions = [(t.replace("A", "B"), "none", a) if b == "none" else (t, a, b) for t, a, b in questions]
    for template, second in external_functions():
        is_pair = second != "none"
        questions.append((template if is_pair else template.replace("(A", "(B"), second, "external"))
    path = HERE / "answers.json"
    earlier = json.loads(path.read_text())["questions"] if text else []
    kept = {row["expression"]: row for row in earlier if text not in row["expression"]}
    rows = []
    compile_probes([], [])  # Warms Triton's caches for the children.
    with silenced():
        for template, first, second in questions:
            if template in kept:
                rows.append(kept[template])
                continue
            answers = [" ".join(r) for r in ask_rows(template, OPERANDS[first], OPERANDS[second])]
            rows.append({"expression": template, "a": first, "b": second, "answers": answers})
    lines = ",\n".join(json.dumps(row) for row in rows)
    head = f'"triton": "{triton.__version__}", "operands": {json.dumps(OPERANDS)}'
    path.write_text(f'{{{head}, "questions": [\n{lines}\n]}}\n')


def refused_lines(kernel):
    """The lines of the calls down to where Triton refuses the kernel; [0] if it names none."""
    signature = {p.name: "constexpr" if p.is_constexpr else p.annotation for p in kernel.params}
    constants = {p.name: p.default for p in kernel.params if p.is_constexpr}
    source = ASTSource(kernel, signature, constants)
    try:
        with silenced():
            make_ir(source)
            if "fp8" in kernel.__name__:
                triton.compile(source, target=TARGET)
        return []
    except CompilationError as error:
        lines = []
        while isinstance(error, CompilationError):
            lines.append(error.src.splitlines()[error.node.lineno - 1])
            error = error.__cause__
        return lines
    except RuntimeError:
        return kernel.src.splitlines()


def check_inputs():
    problems = []
    for path in sorted((HERE.parent / "inputs/kernels").glob("*.py")):
        scope = runpy.run_path(str(path))
        for name, kernel in scope.items():
            if isinstance(kernel, triton.JITFunction) and not name.startswith("_"):
                lines = refused_lines(kernel)
                is_announced = any("=> refused" in line for line in lines)
                if (lines or "=> refused" in kernel.src) and not is_announced:
                    problems.append(f"{path.name}: {name}: Triton refuses {lines or 'nothing'}")

    def check(found, expected):
        if repr(found) != repr(expected):
            problems.append(f"known.py: Python gives {found!r}, not {expected!r}")

    runpy.run_path(str(HERE.parent / "inputs/python/known.py"), {"check": check})
    sys.exit("\n".join(problems) or None)


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    match sys.argv[1:]:
        case ["record", *text]:
            record(*text)
        case ["inputs"]:
            check_inputs()
        case _:
            sys.exit(__doc__)
