import triton
import triton.language as tl

# run transpose: x={T:i1|i8|fp16|fp32|fp64}[16384]:randint(2) out={T}[16384]:zeros M={8|128} N={16|128}
@triton.jit
def transpose(x, out, M: tl.constexpr, N: tl.constexpr):
    m = tl.arange(0, M)
    n = tl.arange(0, N)
    tile = tl.load(x + m[:, None] * N + n[None, :])
    tl.store(out + n[:, None] * M + m[None, :], tl.trans(tile))


# run pairs: x=fp16[4096] out=fp16[4096]:zeros N={1|16|2048}
@triton.jit
def pairs(x, out, N: tl.constexpr):
    i = tl.arange(0, 2 * N)
    even, odd = tl.split(tl.reshape(tl.load(x + i), (N, 2)))
    tl.store(out + i, tl.interleave(odd, even - odd))


# run outer: x=i32[128] out=i32[128]:zeros
@triton.jit
def outer(x, out):
    i = tl.arange(0, 128)
    v = tl.load(x + i)
    tl.store(out + i, tl.sum((v[:, None] > v[None, :]).to(tl.int32), 1) + v)


# run symmetric: x=i32[64,64] out=i32[64,64]:zeros
@triton.jit
def symmetric(x, out):
    i = tl.arange(0, 64)[:, None] * 64 + tl.arange(0, 64)[None, :]
    tile = tl.load(x + i)
    tl.store(out + i, tile + tl.trans(tile))
