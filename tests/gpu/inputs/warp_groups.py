import triton
import triton.language as tl


# Small integers keep every dtype exact.
# run product: a={T:fp16|fp32|fp8e4nv|i8}[8192]:randint(-4,4) b={T}[8192]:randint(-4,4)
#   out=fp32[8192]:zeros M=64 N=32 K=32 TA={False|True} TB={False|True} LIMIT=None
# run product: a=bf16[32768]:randint(-4,4) b=bf16[32768]:randint(-4,4) out=fp32[32768]:zeros
#   {M=64 N=8 K=16|M=64 N=512 K=16|M=128 N=16 K=128|M=256 N=64 K=32 num_warps=8|M=64 N=64 K=64
#   num_warps=8|M=128 N=128 K=16 num_warps=16} TA={X:False|True} TB={False|True} LIMIT=None
# run product: a=fp8e5[16384]:randint(-4,4) b=fp8e4nv[32768]:randint(-4,4) out=fp32[32768]:zeros
#   {M=64 N=64|M=128 N=128|M=64 N=256} K=128 TA=False TB=True LIMIT={0|64|128}
@triton.jit
def product(a, b, out, M: tl.constexpr, N: tl.constexpr, K: tl.constexpr, TA: tl.constexpr,
            TB: tl.constexpr, LIMIT: tl.constexpr):
    m = tl.arange(0, M)[:, None]
    n = tl.arange(0, N)[None, :]
    k = tl.arange(0, K)
    x = tl.load(a + (m + k[None, :] * M if TA else m * K + k[None, :]))
    y = tl.load(b + (k[:, None] + n * K if TB else k[:, None] * N + n))
    tl.store(out + m * N + n, tl.dot(x, y, max_num_imprecise_acc=LIMIT))


# run chained: a={fp16|fp32|fp8e4nv}[64,64]:randint(-1,2) out=fp32[64,64]:zeros num_warps={4|8}
@triton.jit
def chained(a, out):
    i = tl.arange(0, 64)[:, None] * 64 + tl.arange(0, 64)[None, :]
    x = tl.load(a + i)
    total = tl.zeros((64, 64), tl.float32)
    for step in range(3):
        square = (tl.dot(x, tl.trans(x)) % 4 + step).to(x.dtype)
        total += tl.dot(square, x) + tl.dot(tl.trans(x), square)
    lower = (i // 64 >= i % 64).to(tl.float32).to(x.dtype)
    total = tl.dot(lower, x, tl.dot(x, lower, total))
    tl.store(out + i, total - tl.max(total, 0)[None, :] + tl.cumsum(total, 1))
