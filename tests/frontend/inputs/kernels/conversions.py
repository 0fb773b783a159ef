import triton
import triton.language as tl


@triton.jit
def literals(p: "*u16", h: "*fp16", f: "*fp32"):
    i = tl.arange(0, 8)
    pixels = tl.load(p + i, mask=i < 5, other=0.0)  # => pixels: u16[8]
    a = pixels + 156  # => a: u16[8]
    lift: tl.constexpr = 156  # => lift: 156
    b = pixels + lift  # => b: u16[8]
    amount = 156  # => amount: i32
    c = pixels + amount  # => c: i32[8] & upcast pixels u16 i32 wider-integer
    d = tl.maximum(pixels, 156)  # => d: i32[8] & upcast pixels u16 i32 typed-literal
    e = pixels > 3  # => e: i1[8] & upcast pixels u16 i32 typed-literal
    g = pixels * 0.5  # => g: fp32[8] & upcast pixels u16 fp32 fp32-wins
    half = tl.load(h + i)
    k = half * 0.5  # => k: fp16[8]
    m = half / 2  # => m: fp32[8] & upcast half fp16 fp32 half-division
    n = tl.maximum(tl.load(f), 1e-38)  # => n: fp64 & upcast tl.load(f) fp32 fp64 typed-literal
    big, bigger = 3000000000, 5000000000  # => big: u32 & bigger: i64
    o = i < big  # => o: i1[8]


@triton.jit
def pairs(h: "*fp16", b: "*bf16", n: "i32", wide: "i64", byte: "u8"):
    x, y = tl.load(h), tl.load(b)
    a = x + y  # => a: fp16 & narrowing y bf16 fp16 fp16-wins
    c = y * n  # => c: fp32 & upcast y bf16 fp32 bf16-mixed & upcast n i32 fp32 bf16-mixed
    d = wide / wide  # => d: fp32 & upcast wide i64 fp32 true-division
    e = h + byte  # => e: *fp16 & upcast byte u8 i64 unsigned-offset
    x *= 2.0  # => x: fp16
    n += wide  # => n: i64 & upcast n i32 i64 wider-integer
    written = y.to(tl.float64)  # => written: fp64


@triton.jit
def reductions(h: "*fp16", b: "*bf16", c: "*u8"):
    i = tl.arange(0, 8)
    x, y, z = tl.load(h + i), tl.load(b + i), tl.load(c + i)
    a = tl.max(x, 0)  # => a: fp32 & upcast x fp16 fp32 narrow-extremum
    d = x.sum()  # => d: fp16
    e = y.cumsum(0)  # => e: fp32[8] & upcast y bf16 fp32 bf16-builtin
    f = tl.sum(z)  # => f: u32 & upcast z u8 u32 narrow-sum
    g = tl.sum(z, dtype=tl.int64)  # => g: i64
    value, where = tl.max(x, 0, return_indices=True)  # => value: fp16 & where: i32


@triton.jit
def stores(q: "*i8", f: "*fp32", flags: "*i1", h: "*fp16", n: "i32"):
    level = tl.load(f)
    tl.store(q, level)  # => narrowing level fp32 i8 stored-value
    tl.store(f, tl.load(h))
    tl.store(h, 0.1)
    tl.store(flags, n)  # => narrowing n i32 i8 stored-value
    tl.store(flags, n > 0)
    padded = tl.load(h, n > 0, level)  # => narrowing level fp32 fp16 load-padding


@triton.jit
def library_functions_blame_the_argument(n: "i32", wide: "i64"):
    blocks = tl.cdiv(n, wide)  # => blocks: i64 & upcast n i32 i64 wider-integer
    noise = tl.rand(n, n)  # => noise: fp32


@triton.jit
def _twice(x):
    return x + 1.0  # => upcast x i32 fp32 fp32-wins


@triton.jit
def helpers_keep_their_own_lines(n: "i32"):
    y = _twice(n)  # => y: fp32


@triton.jit
def literal_out_of_range(byte: "u8"):
    y = byte + 256  # => refused: does not fit


@triton.jit
def negative_literal_with_unsigned(word: "u32"):
    y = word * -1  # => refused: does not fit


@triton.jit
def mixed_sign_remainder(word: "u32", n: "i32"):
    y = word % n  # => refused: signed integer with an unsigned


@triton.jit
def fp8_arithmetic(p: "*fp8e5"):
    x = tl.load(p)
    tl.store(p, x * x)  # => refused: no arithmetic
