"""Asks Triton about every operator and typed builtin, over all dtypes and kinds of literal.

In a question, A and B stand for a 32x32 tile of some dtype or for a literal, and PA for pointers
to A's dtype. An answer is the result's type, or `-` for a refusal.
"""

import ast
import re
import string

import real_triton
import triton.language as tl
from triton._C.libtriton import ir, passes
from triton.compiler import CompilationError
from triton.language.extra.cuda import libdevice

DTYPES = "i1 i8 i16 i32 i64 u8 u16 u32 u64 fp8e4nv fp8e5 fp16 bf16 fp32 fp64".split()
LITERALS = "True 0 3 (-3) 300 70000 (2**31) (2**40) (-2**40) (2**63) (2**64)".split()
LITERALS += "0.0 1.5 1e-40 1e39".split()
FINER = "(-0.0) 0.1 1e-7 1e-8 0.1234567 65519.999999 (-1e9) 3.3e38".split()
OPERANDS = {
    "none": [""],
    "tiles": DTYPES,
    "all": DTYPES + LITERALS,
    "values": LITERALS + FINER,
    "external": ["fp16", "fp32", "fp64", "i32", "i64", "u32", "u64"],
}
LETTERS = string.ascii_letters + string.digits

PAIRS = [f"A {op} B" for op in "+ - * / // % & | ^ << >> == != < <= > >= and or".split()]
PAIRS += [f"tl.{name}(A, B)" for name in "maximum minimum fdiv div_rn umulhi mul".split()]
PAIRS += ["tl.where(cell > 0, A, B)", "tl.clamp(A, B, B)", "tl.fma(A, B, B)", "max(A, B)"]
TILE_PAIRS = [
    "A.to(B.dtype)",
    "A.to(B.dtype, bitcast=True)",
    "A.to(B.dtype, fp_downcast_rounding='rtz')",
    "tl.dot(A, B)",
    "tl.dot(A, A, B)",
    "tl.dot(A, A, out_dtype=B.dtype)",
    "tl.dot(A, A, B, out_dtype=B.dtype)",
    "tl.join(A, B)",
    "tl.sum(A, 0, dtype=B.dtype)",
    "tl.atomic_cas(PA, B, B)",
    "tl.gather(A, B, 0)",
    "tl.dot_scaled(A, None, 'e4m3', B, None, 'bf16')",
    "tl.dot_scaled(A, None, 'fp16', B, None, 'e5m2')",
    "tl.make_tensor_descriptor(a, [32, 32], [32, 1], [32, 32]).store([0, 0], B)",
    "tl.store(tl.make_block_ptr(a, [32, 32], [32, 1], [0, 0], [32, 32], [1, 0]), B)",
]
TILE_AND_ANY = ["PA + B", "PA - B", "tl.load(PA, cell > 0, B)", "tl.store(PA, B)"]
TILE_AND_ANY += [f"tl.atomic_{name}(PA, B)" for name in "add max min xor xchg store poll".split()]
TILE_AND_ANY += ["tl.cdiv(A, B)", "tl.cast(B, A.dtype)"]
SINGLES = ["B", "-B", "+B", "~B", "not B", "tl.where(B, 1, 2.0)"]
SINGLES += [f"tl.{name}(B)" for name in "abs exp exp2 log log2 sin cos sqrt sqrt_rn".split()]
SINGLES += [f"tl.{name}(B)" for name in "rsqrt floor ceil erf sigmoid".split()]
TILE_SINGLES = ["A.exp()", "A.sum(0)", "tl.load(PA)", "tl.atomic_load(PA)", "tl.topk(A, 4)"]
TILE_SINGLES += [f"tl.{name}(A)" for name in "softmax zeros_like sort bitonic_merge flip".split()]
TILE_SINGLES += [f"tl.{name}(A, 1)" for name in "sum max min argmax argmin xor_sum".split()]
TILE_SINGLES += [f"tl.{name}(A, 1)" for name in "reduce_or cumsum cumprod flip".split()]
TILE_SINGLES += ["tl.max(A, 0, return_indices=True)[0]", "tl.histogram(A.reshape(1024), 8)"]
TILE_SINGLES += ["tl.rand(7, A)", "tl.randint(A, cell)", "tl.randint(7, A)", "tl.randn(7, A)"]
TILE_SINGLES += [
    f"tl.make_tensor_descriptor(a, [32, 32], [32, 1], [32, 32]).atomic_{name}([0, 0], A)"
    for name in ("add", "max", "or")
]
# For these the answer is the constant that the literal becomes, once Triton has folded its casts.
CONSTANTS = ["tl.full((), B, A.dtype)", "B - A", "tl.where(cell > 0, A, B)"]

PRELUDE = """import triton
import triton.language as tl
from triton.language.extra.cuda import libdevice

@triton.jit
def kernel({parameters}):
    cell = tl.arange(0, 32)[:, None] + tl.arange(0, 32)[None, :]
"""


def questions():
    yield from ((text, "all", "all") for text in PAIRS)
    yield from ((text, "tiles", "tiles") for text in TILE_PAIRS)
    yield from ((text, "tiles", "all") for text in TILE_AND_ANY)
    yield from ((text, "none", "all") for text in SINGLES)
    yield from ((text, "tiles", "none") for text in TILE_SINGLES)
    yield from ((text, "tiles", "values") for text in CONSTANTS)
    for name, function in vars(libdevice).items():
        if tl.core.is_builtin(function):
            count = function.__wrapped__.__code__.co_argcount - 1
            operands = ", ".join(["A"] * (count - 1) + ["B"])
            yield f"libdevice.{name}({operands})", "external" if count > 1 else "none", "external"


def spell(value, builder):
    if not isinstance(value, tl.tensor) or value.dtype.name == "void":
        return "None"
    if not real_triton.is_sound(value, builder):
        return "-"
    shape = real_triton.spell_shape(value.shape).replace(" ", "") or "[]"
    return real_triton.spell_dtype(value.dtype) + shape.replace("[32,32]", "")


def compile_probes(dtypes, expressions, keeps_results):
    """Types the expressions in one kernel. Gives their answers, and the IR unless it is invalid."""
    answers = []

    @tl.core.builtin
    def probe(_builder=None, _semantic=None, _generator=None):
        for expression in expressions:
            try:
                assignment = ast.parse(f"result = {expression}").body[0]
                _generator.visit(assignment)
                answers.append(spell(_generator.lscope["result"], _generator.builder))
                if keeps_results:
                    _generator.visit(ast.parse("tl.device_print('', result)").body[0])
            except (CompilationError, ValueError):
                answers.append("-")

    text = PRELUDE.format(parameters=", ".join(f"base_{name}: '*{name}'" for name in dtypes))
    for name in dtypes:
        text += f"    p_{name} = base_{name} + cell\n"
        text += f"    {name} = tl.load(p_{name}).to(base_{name}.dtype.element_ty)\n"
    kernel = real_triton.load(text + "    probe()\n", {"probe": probe})["kernel"]
    try:
        return answers, real_triton.make_ir(kernel)
    except RuntimeError:
        return answers, None


def folded_constant(module):
    """The one constant that the printed value is, or takes as an operand."""
    manager = ir.pass_manager(real_triton.context())
    passes.common.add_canonicalizer(manager)
    manager.run(module) if real_triton.IS_OLD else manager.run(module, "fold")
    text = re.sub(r" loc\(.*", "", str(module))
    definitions = dict(re.findall(r"(%[\w-]+) = (.*)", text))
    result = definitions[re.search(r"tt\.print .*?(%[\w-]+)", text)[1]]
    if "truncf" in result:
        return "?"
    for operation in [result, *(definitions.get(name, "") for name in re.findall(r"%[\w-]+", result))]:
        if found := re.match(r"arith\.constant (?:dense<)?([^> ]+)", operation):
            return found[1]
    return "?"


def ask_row(row):
    template, a, choices, wants_constant = row

    def one_kernel(some):
        names = [{"A": a, "a": f"base_{a}", "PA": f"p_{a}", "B": b} for b in some]
        texts = [re.sub(r"\b(PA|A|a|B)\b", lambda m, n=n: n[m[1]], template) for n in names]
        return compile_probes([d for d in DTYPES if d == a or d in some], texts, wants_constant)

    if not wants_constant:
        answers, module = one_kernel(choices)
        if module is not None:
            return answers
    answers = []
    for b in choices:
        (answer,), module = one_kernel([b])
        if module is not None and wants_constant and answer != "-":
            answer = folded_constant(module)
        answers.append("-" if module is None else answer)
    return answers


def ask_one_by_one(row):
    """An abort counts as a refusal."""
    template, a, choices, wants_constant = row
    singles = [(template, a, [b], wants_constant) for b in choices]
    return [answer for (answer,) in real_triton.each_safely(ask_row, singles, lambda _: ["-"])]


def ask(template, first, second):
    """Each answer is a letter, which stands for that item of `legend`."""
    rows = [(template, a, OPERANDS[second], second == "values") for a in OPERANDS[first]]
    answers = real_triton.each_safely(ask_row, rows, ask_one_by_one)
    legend = list(dict.fromkeys(answer for row in answers for answer in row))
    if len(legend) > len(LETTERS):
        return {"expression": template, "a": first, "b": second, "answers": sum(answers, [])}
    letters = "".join(LETTERS[legend.index(answer)] for row in answers for answer in row)
    return {"expression": template, "a": first, "b": second, "legend": legend, "answers": letters}
