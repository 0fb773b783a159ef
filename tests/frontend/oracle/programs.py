"""Seeded random kernels of several statements. Needs no Triton.

programs.py FIRST COUNT   prints those kernels, each after a line of `#----`

After each statement the kernel prints what it assigned, at compile time. The generator knows only
the kind and the shape of each variable, and errs now and then on purpose, so that some statements
are refused. Any change here needs the answers recorded anew.
"""

import random
import sys

PRELUDE = """import math
import triton
import triton.language as tl
from triton.language.extra.cuda import libdevice
WIDTH = tl.constexpr(8)
ANNOTATED: tl.constexpr = 4
@triton.jit
def plus(a, b):
    return a + b
@triton.jit
def larger(a, b):
    return tl.maximum(a, b)
@triton.jit
def both(a, i, b, j):
    return a + b, i ^ j
@triton.jit
def scaled(x, factor=2, NEGATE: tl.constexpr = False):
    if NEGATE:
        x = -x
    return x * factor
@triton.jit
def twice(n):
    return n * 2
@triton.jit
def pair(x, y):
    return y, x
@triton.jit
def signed(n, a, b):
    if n < 0:
        return a
    return b
"""

NAMES = {"i1": "int1", "fp16": "float16", "bf16": "bfloat16", "fp32": "float32", "fp64": "float64"}
NAMES |= {"fp8e4nv": "float8e4nv", "fp8e5": "float8e5"}
NAMES |= {f"i{bits}": f"int{bits}" for bits in (8, 16, 32, 64)}
NAMES |= {f"u{bits}": f"uint{bits}" for bits in (8, 16, 32, 64)}
DTYPES = {
    "int": "i8 i16 i32 i32 i32 i64 i64 u8 u16 u32 u64".split(),
    "float": "fp16 fp16 bf16 bf16 fp32 fp32 fp32 fp32 fp64".split() * 3 + ["fp8e4nv", "fp8e5"],
    "bool": ["i1"],
}
LITERALS = {
    "int": "0 1 1 2 2 3 5 7 16 100".split() * 3 + "-1 -7 255 300 70000 2147483648 2**40".split(),
    "float": "0.0 0.5 1.0 -1.5 2.0 0.1 1e-7 1e6 1e-40 1e39 float('inf') math.pi".split(),
    "bool": ["True", "False"],
}
SHAPES = [(), (), (8,), (8,), (8,), (4,), (1,), (4, 8), (4, 8), (4, 1), (1, 8), (2, 4, 8)]
KINDS = ["int", "int", "float", "float", "float", "bool"]


class Writer:
    def __init__(self, seed):
        # Only `random()` is the same in every version of Python.
        self.chance = random.Random(seed).random
        self.variables = {"n": ("int", ()), "s": ("float", ())}
        self.constants = {"int": ["WIDTH"], "float": [], "bool": []}
        self.count = 0
        # Triton 3.1 builds undefined code for a loop that assigns its counter.
        self.fixed = {"n"}
        self.pointers = {"int": "pi", "float": "pf", "bool": "pb"}

    def pick(self, *choices):
        choices = choices[0] if len(choices) == 1 else choices
        return choices[int(self.chance() * len(choices))]

    def one_of(self, *makers):
        return self.pick(makers)()

    def fresh(self):
        self.count += 1
        return f"v{self.count}"

    def dtype(self, kind):
        if self.chance() < 0.15:
            return f"{self.pointers[kind]}.dtype.element_ty"
        return "tl." + NAMES[self.pick(DTYPES[kind])]

    def constant(self, kind, depth=1):
        """A compile-time expression."""
        if depth == 0 or self.chance() < 0.6:
            known = self.constants[kind]
            text = self.pick(known if known and self.chance() < 0.25 else LITERALS[kind])
            return f"({text})" if text[0] == "-" or "**" in text else text

        def part(kind):
            return self.constant(kind, depth - 1)

        def tile():
            return self.pick(list(self.variables))

        if kind == "int":
            return self.one_of(
                lambda: f"({part('int')} {self.pick('+ - * & | ^'.split())} {part('int')})",
                lambda: f"({part('int')} {self.pick('// % << >> **'.split())} {self.pick('123')})",
                lambda: f"{self.pick('min', 'max', 'tl.cdiv')}({part('int')}, {self.pick('237')})",
                lambda: f"({self.pick('-~')}{part('int')})",
                lambda: f"({part('int')} if {part('bool')} else {part('int')})",
                lambda: self.pick(f"len({tile()}.shape)", f"{tile()}.numel", "int(2.5)"),
                lambda: self.pick(f"{tile()}.dtype.primitive_bitwidth", "ANNOTATED", "twice(3)"),
            )
        if kind == "float":
            other = self.pick("int", "float")
            return self.one_of(
                lambda: f"({part('float')} {self.pick('+-*')} {part(other)})",
                lambda: f"({part(other)} / {self.pick('237')})",
                lambda: f"math.{self.pick('log', 'log2', 'sqrt')}({self.pick('237')})",
                lambda: f"float({part('int')})",
            )
        return self.one_of(
            lambda: f"({part('int')} {self.pick('< <= == != >'.split())} {part('int')})",
            lambda: f"({part('bool')} {self.pick('and', 'or')} {part('bool')})",
            lambda: f"(not {part('bool')})",
            lambda: f"({tile()}.dtype == {self.dtype(self.pick(KINDS))})",
            lambda: f"{tile()}.dtype.is_{self.pick('floating', 'int_signed', 'bf16', 'int')}()",
        )

    def offsets(self, shape):
        if len(shape) < 2:
            return f"tl.arange(0, {shape[0]})" if shape else self.pick("n", "tl.program_id(0)")
        return f"tl.zeros({shape}, tl.int32)"

    def pointer(self, kind, shape, depth):
        offset = self.tile("int", shape, depth) if self.chance() < 0.4 else self.offsets(shape)
        return f"({self.pointers[kind]} {self.pick('+++-')} {offset})"

    def operand(self, kind, shape, depth):
        """What broadcasts to `shape`: a literal, a scalar or a tile."""
        if self.chance() < 0.4:
            return self.constant(kind)
        return self.tile(kind, self.pick(shape, shape, (), shape[-1:]), depth)

    def leaf(self, kind, shape):
        known = [name for name, type in self.variables.items() if type == (kind, shape)]
        if known and self.chance() < 0.8:
            return self.pick(known)
        if kind == "bool" and self.chance() < 0.8:
            return f"({self.offsets(shape)} < n)"
        if self.chance() < 0.6:
            return f"tl.load({self.pointers[kind]} + {self.offsets(shape)})"
        return f"tl.full({shape}, {self.pick('0', '1', self.constant(kind))}, {self.dtype(kind)})"

    def tile(self, kind, shape, depth):
        """A run-time expression, which is meant to have that kind and shape."""
        if self.chance() < 0.012:
            kind = self.pick(KINDS)
        elif self.chance() < 0.008:
            shape = self.pick(SHAPES)
        if depth <= 0 or self.chance() < 0.15:
            return self.leaf(kind, shape)
        ways = [self.elementwise] * 5 + [self.generic] * 3 + [self.across, self.rearranged]
        return self.pick(ways)(kind, shape, depth - 1)

    def elementwise(self, kind, shape, depth):
        inner = self.pick("int", "float") if kind == "bool" else kind
        x = self.tile(inner, shape, depth)
        y = self.operand(self.pick(inner, inner, "int"), shape, depth)
        a, b = (x, y) if self.chance() < 0.7 else (y, x)
        if kind == "bool":
            p, q = self.tile(kind, shape, depth), self.operand(kind, shape, depth)
            return self.one_of(
                *[lambda: f"({a} {self.pick('< <= > >= == !='.split())} {b})"] * 6,
                *[lambda: f"({p} {self.pick('& | ^ and or'.split())} {q})"] * 4,
                lambda: f"({q} and {p})",
                lambda: f"({self.pick('~', 'not ')}{p})",
                lambda: self.pick(f"(0 <= {x} < {y})", f"({p} or {q} or {p})", f"({p} | {q})"),
            )
        shared = [
            *[lambda: f"({a} {self.pick('++--**%')} {b})"] * 6,
            *[lambda: f"{self.pick('tl.maximum', 'tl.minimum', 'min', 'max')}({a}, {b})"] * 2,
            lambda: self.pick(f"(-{x})", f"tl.abs({x})", f"{x}.abs()"),
        ]
        if kind == "int":
            return self.one_of(
                *shared,
                *[lambda: f"({a} {self.pick('// & | ^ << >>'.split())} {b})"] * 4,
                lambda: self.pick(f"(~{x})", f"tl.cdiv({a}, {b})", f"tl.umulhi({a}, {b})"),
            )
        wide = self.pick(x, f"{x}.to(tl.float32)", f"{x}.to(tl.float32)")
        return self.one_of(
            *shared,
            lambda: f"({a} / {b})",
            lambda: f"({self.tile('int', shape, depth)} / {y})",
            lambda: f"tl.{self.pick('exp log2 sqrt rsqrt sigmoid floor erf'.split())}({wide})",
            lambda: self.pick(f"{x}.exp()", f"libdevice.tanh({wide})", f"libdevice.pow({wide}, {y})"),
            lambda: f"tl.{self.pick('clamp', 'fma')}({x}, {y}, {self.operand(kind, shape, 0)})",
            lambda: f"tl.{self.pick('fdiv', 'div_rn')}({wide}, {self.pick(y, wide)})",
        )

    def generic(self, kind, shape, depth):
        def x():
            return self.tile(kind, shape, depth)

        def y():
            return self.operand(kind, shape, depth)

        def mask():
            return self.tile("bool", self.pick(shape, shape, shape[-1:]), depth)

        def pointer():
            return self.pointer(kind, shape, depth)

        def atomic():
            name = self.pick("add add add max min xchg or".split())
            return f"tl.atomic_{name}({pointer()}, {y()}{self.pick('', ', ' + mask())})"

        def assembly():
            return f"tl.inline_asm_elementwise('', '', [{x()}, {y()}], {self.dtype(kind)}, True, 1)"

        cache = self.pick("'' '.ca' '.cg' '.cg' '.cv' '.cs'".split())
        return self.one_of(
            *[lambda: f"{self.tile(self.pick(KINDS), shape, depth)}.to({self.dtype(kind)})"] * 5,
            *[lambda: f"tl.where({mask()}, {x()}, {y()})"] * 3,
            *[lambda: f"tl.load({pointer()}, {mask()}, {y()})"] * 2,
            lambda: f"tl.load({pointer()}, cache_modifier={cache})",
            lambda: f"tl.where({self.tile('bool', shape, depth)}, {y()}, {y()})",
            lambda: f"({x()} if {self.constant('bool')} else {x()})",
            lambda: f"({x()} if n > 0 else {x()}.to({self.dtype(kind)}))",
            lambda: self.pick(f"plus({x()}, {y()})", f"pair({y()}, {x()})[0]"),
            lambda: f"scaled({x()}{self.pick('', ', 3', ', NEGATE=True', ', 0.5, True')})",
            lambda: f"tl.zeros_like({x()})",
            atomic,
            lambda: self.one_of(
                assembly,
                lambda: f"signed(n, {x()}, {y()})",
                lambda: f"{x()}.to({self.dtype(self.pick(KINDS))}, bitcast=True)",
                lambda: f"tl.map_elementwise(plus, {x()}, {x()})",
                lambda: f"tl.multiple_of({x()}, {[4] * max(len(shape), 1)})",
            ),
        )

    def across(self, kind, shape, depth):
        axis = self.pick(range(len(shape) + 1))
        larger = (*shape[:axis], self.pick(2, 4, 8), *shape[axis:])
        axis -= self.pick(0, 0, len(larger))
        if self.chance() < 0.6 or not shape:
            x = self.tile(kind, larger, depth)
            name = self.pick("sum sum max min".split() + ["argmax", "xor_sum"] * (kind == "int"))
            return self.one_of(
                *[lambda: f"tl.{name}({x}, {axis})"] * 6,
                lambda: f"{x}.{name}({axis})",
                lambda: f"tl.reduce({x}, {axis}, {self.pick('plus', 'larger')})",
                lambda: f"tl.sum({x}, {axis}, dtype={self.dtype(kind)})",
                lambda: f"tl.max({x}, {axis}, return_indices=True)[0]",
                lambda: f"({self.leaf(kind, shape)} + tl.{name}({x}))",
            )
        x = self.tile(kind, shape, depth)
        axis = self.pick(range(-1, len(shape)))
        index = self.offsets(shape)
        return self.one_of(
            *[lambda: f"tl.{self.pick('cumsum', 'cumprod')}({x}, {axis})"] * 3,
            *[lambda: f"({x} - tl.{self.pick('max', 'sum')}({x}, {axis}, keep_dims=True))"] * 3,
            lambda: f"tl.associative_scan({x}, {axis}, plus, reverse=True)",
            lambda: f"tl.associative_scan(({x}, {index}), {axis}, both)[0]",
            lambda: f"tl.gather({x}, {index}, {axis})",
            lambda: self.pick(f"tl.flip({x}, {axis})", f"tl.softmax({x}.to(tl.float32))"),
        )

    def rearranged(self, kind, shape, depth):
        def x(shape):
            return self.tile(kind, shape, depth)

        if not shape:
            return self.pick(f"tl.split({x((2,))})[1]", f"{x((1,))}.reshape(())", x(()))
        count = 1
        for size in shape:
            count *= size
        half = (*shape[:-1], max(shape[-1] // 2, 1))
        ways = [
            lambda: f"tl.reshape({x((count,))}, {shape})",
            lambda: f"tl.broadcast_to({x((1, *shape[1:]))}, {shape})",
            lambda: f"tl.split({x((*shape, 2))})[0]",
            lambda: f"({x(shape[1:])}[None] + {x(shape)})",
            lambda: f"(tl.expand_dims({x(shape[:-1])}, -1) * {x(shape)})",
            lambda: f"tl.interleave({x(half)}, {self.leaf(kind, half)})",
        ]
        if len(shape) == 1:
            ways += [
                lambda: f"tl.ravel({x((1, *shape))})",
                lambda: f"tl.cat({x(half)}, {x(half)}{self.pick('', ', can_reorder=True')})",
            ]
        if len(shape) == 2:
            flipped = x(shape[::-1])
            ways += [
                lambda: self.pick(f"{flipped}.T", f"tl.trans({flipped})"),
                lambda: self.pick(f"tl.permute({flipped}, 1, 0)", f"tl.trans({flipped}, (1, 0))"),
                *[lambda: f"({x(shape[:1])}[:, None] + {x(shape[1:])}[None, :])"] * 3,
            ]
        return self.pick(ways)()

    # A statement is its lines, and the names to print after it.

    def assignment(self):
        kind, shape, name = self.pick(KINDS), self.pick(SHAPES), self.fresh()
        if self.chance() < 0.12:
            shape, text = (), self.constant(kind, 2)
        else:
            text = self.tile(kind, shape, self.pick(1, 1, 2))
        self.variables[name] = (kind, shape)
        note = ": tl.tensor" if self.chance() < 0.02 else ""
        return [f"{name}{note} = {text}"], [name]

    def constexpr(self):
        kind, name = self.pick(KINDS), self.fresh()
        line = f"{name}: tl.constexpr = {self.constant(kind, 2)}"
        self.constants[kind].append(name)
        return [line], [name]

    def update(self, keeps_type=0.0):
        name = self.pick([name for name in self.variables if name not in self.fixed])
        kind, shape = self.variables[name]
        if self.chance() < keeps_type:
            return [f"{name} = {self.tile(kind, shape, 1)}.to({name}.dtype)"], [name]
        op = self.pick({"int": "+-*&", "float": "+-*/", "bool": "&|^"}[kind])
        return [f"{name} {op}= {self.operand(kind, shape, 0)}"], [name]

    def unpacking(self):
        kinds, names = [self.pick(KINDS), self.pick(KINDS)], [self.fresh(), self.fresh()]
        a, b = (self.operand(kind, (), 1) for kind in kinds)
        text = self.pick(*[f"{a}, {b}", f"pair({b}, {a})"] * 5, f"{a}, {b}, 0", f"[{a}, {b}]")
        if self.chance() < 0.1:
            text = self.pick(f"[e for e in ({a}, {b})]", f"pair(*({b}, {a}))")
        if self.chance() < 0.1:
            return [f"{names[0]} = ({text})"], names[:1]
        self.variables |= {name: (kind, ()) for name, kind in zip(names, kinds, strict=True)}
        return [f"{', '.join(names)} = {text}"], names

    def effect(self):
        kind, shape = self.pick(KINDS), self.pick(SHAPES)
        value, mask = self.operand(kind, shape, 1), self.tile("bool", shape, 0)
        store = f"tl.store({self.pointer(kind, shape, 0)}, {value}{self.pick('', ', ' + mask)})"
        others = [f"assert {mask}", f"tl.device_print('v', {value})", f"tl.assume({mask})"]
        return [store if self.chance() < 0.8 else self.pick(others)], []

    def product(self):
        rows, inner = self.pick(16, 16, 32, 4), self.pick(32, 32, 32, 16, 8)
        dtype = self.pick(self.dtype("float"), self.dtype("float"), "tl.int8")
        a, b = (f"tl.zeros({shape}, {dtype})" for shape in [(rows, inner), (inner, 16)])
        extra = self.pick(
            *["", f", tl.zeros(({rows}, 16), tl.float32)"] * 2,
            f", tl.zeros(({rows}, 16), {self.dtype('float')})",
            ", out_dtype=tl.float16",
            f", input_precision='{self.pick('ieee', 'tf32x3', 'bf16x3')}'",
        )
        name = self.fresh()
        self.variables[name] = ("float", (rows, 16))
        return [f"{name} = tl.dot({a}, {b}{extra})"], [name]

    def window(self):
        kind, name, loaded = self.pick("int", "float"), self.fresh(), self.fresh()
        start = f"[{self.operand('int', (), 0)}, 0]" if self.chance() < 0.3 else "[0, 0]"
        common = f"{self.pointers[kind]}, [n, 64], [{self.pick('n', '64', '64', '6')}, 1]"
        if self.chance() < 0.5:
            made = f"tl.make_block_ptr({common}, {start}, [4, 8], [1, 0])"
            load = f"tl.load(tl.advance({name}, [4, 0]), boundary_check={self.pick('(0, 1)', '0')})"
        else:
            made, load = f"tl.make_tensor_descriptor({common}, [4, 8])", f"{name}.load({start})"
        self.variables[loaded] = (kind, (4, 8))
        return [f"{name} = {made}", f"{loaded} = {load}"], [name, loaded]

    def block(self, depth):
        """Indented statements, whose new names do not outlive them."""
        variables, lines, names = dict(self.variables), [], []
        constants = {kind: list(known) for kind, known in self.constants.items()}
        for _ in range(self.pick(1, 1, 2)):
            ways = [lambda: self.update(0.75)] * 6 + [self.assignment, self.effect]
            more, assigned = self.one_of(*ways, *[lambda: self.compound(depth - 1)] * depth)
            lines += ["    " + line for line in more]
            names += [name for name in assigned if name in variables]
        self.variables, self.constants = variables, constants
        return lines, names

    def branch(self, depth):
        kind = self.pick("bool", "bool", "bool", "int")
        test = self.constant(kind) if self.chance() < 0.3 else self.tile(kind, (), 1)
        lines, names = self.block(depth)
        lines = [f"if {test}:", *lines]
        if self.chance() < 0.08:
            return [*lines, "    return"], names
        if self.chance() < 0.5:
            return lines, names
        other, more = self.block(depth)
        if self.chance() < 0.5:
            return [*lines, "else:", *other], names + more
        kind, name = self.pick(KINDS), self.fresh()
        a = self.operand(kind, (), 0)
        b = self.pick(a, self.constant(kind, 0), f"{a} + {a}")
        self.variables[name] = (kind, ())
        return [*lines, f"    {name} = {a}", "else:", *other, f"    {name} = {b}"], [*names, name]

    def loop(self, depth):
        counter, bound = self.fresh(), self.operand("int", (), 0)
        if self.chance() < 0.2:
            lines, names = self.block(depth)
            test = self.pick(*[f"{counter} < n"] * 5, f"n - {counter}")
            return [f"{counter} = 0", f"while {test}:", *lines, f"    {counter} += 1"], names
        if self.chance() < 0.25:
            self.constants["int"].append(counter)
            lines, names = self.block(depth)
            return [f"for {counter} in tl.static_range(2):", *lines], [*names, counter]
        bounds = self.pick(bound, f"1, {bound}", f"{bound}, n, 2", f"{bound}, 0, -1", "0, n, n")
        self.variables[counter] = ("int", ())
        self.fixed.add(counter)
        lines, names = self.block(depth)
        self.fixed.remove(counter)
        header = f"for {counter} in {self.pick('range', 'range', 'tl.range')}({bounds}):"
        return [header, *lines], [*names, counter]

    def compound(self, depth=1):
        return self.pick(self.branch, self.loop)(depth)

    def kernel(self):
        types = {kind: self.pick(DTYPES[kind]) for kind in DTYPES}
        parameters = [f"{self.pointers[kind]}: '*{types[kind]}'" for kind in DTYPES]
        parameters += [f"n: '{self.pick('i32', 'i32', 'i32', 'i64', 'u32')}'", "s: 'fp32'"]
        ways = [self.assignment] * 16 + [self.compound] * 6 + [self.constexpr, self.update] * 4
        ways += [self.unpacking, self.effect] * 2 + [self.product, self.window]
        statements = []
        for number in range(self.pick(3, 4, 5, 6)):
            lines, names = self.one_of(*ways)
            lines.append(f"tl.static_print({', '.join([str(number), *dict.fromkeys(names)])})")
            statements.append("".join(f"    {line}\n" for line in lines))
        return f"@triton.jit\ndef kernel({', '.join(parameters)}):\n", statements


def program(seed):
    """The kernel's header, and its statements."""
    return Writer(seed).kernel()


if __name__ == "__main__":
    first, count = map(int, sys.argv[1:])
    print(PRELUDE, end="")
    for seed in range(first, first + count):
        header, statements = program(seed)
        print("#----\n" + header + "".join(statements), end="")
