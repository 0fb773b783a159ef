import triton
import triton.language as tl


# run gather: x={i8|fp16|i64}[2048] index={u8|i32}[4096]:randint(8) out=fp64[4096]:zeros
#   {AXIS=0 M=8 N=64|AXIS=0 M=64 N=64|AXIS=1 M=32 N=2|AXIS=1 M=32 N=128}
@triton.jit
def gather(x, index, out, AXIS: tl.constexpr, M: tl.constexpr, N: tl.constexpr):
    source = tl.load(x + tl.arange(0, 32)[:, None] + tl.arange(0, 64)[None, :] * 32)
    i = tl.arange(0, M)[:, None] * N + tl.arange(0, N)[None, :]
    tl.store(out + i, tl.gather(source, tl.load(index + i), AXIS))


# run histogram: x=i32[2048]:randint(-20,100) out=i32[2,512]:zeros N={16|2048} BINS={2|512}
@triton.jit
def histogram(x, out, N: tl.constexpr, BINS: tl.constexpr):
    i = tl.arange(0, N)
    for step in range(2):
        counts = tl.histogram(tl.load(x + i), BINS, mask=i % 3 != step)
        tl.store(out + step * BINS + tl.arange(0, BINS), counts)
