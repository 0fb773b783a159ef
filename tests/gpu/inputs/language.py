"""The parts of Triton's language that the front end builds from simpler operations.

tests/frontend/oracle/launch_inputs.py makes the same launches under the real Triton.
"""

import triton
import triton.language as tl
from triton.language.extra import libdevice


@triton.jit
def cells(ROWS: tl.constexpr, COLUMNS: tl.constexpr):
    return tl.arange(0, ROWS)[:, None] * COLUMNS + tl.arange(0, COLUMNS)[None, :]


# run random_bits: out=i32[4,256]:zeros seed={7|-5|81985529216486895} start={0|8589934592}
@triton.jit
def random_bits(out, seed, start):
    i = tl.arange(0, 256)
    words = tl.randint4x(seed, start + i)
    for row in tl.static_range(4):
        tl.store(out + row * 256 + i, words[row].to(tl.int32, bitcast=True))


# run wide_philox: out=i64[128]:zeros seed=1234567
@triton.jit
def wide_philox(out, seed):
    i = tl.arange(0, 128).to(tl.int64)
    a, b, c, d = tl.philox(seed, i, i * 3, i + 9, i * i, 7)
    tl.store(out + i, (a ^ b ^ c ^ d).to(tl.int64, bitcast=True))


# run random_floats: out=fp32[4,128]:zeros seed=99 tol=1e-5
@triton.jit
def random_floats(out, seed):
    i = tl.arange(0, 128)
    tl.store(out + i, tl.rand(seed, i))
    tl.store(out + 128 + i, tl.randn(seed, i))
    tl.store(out + 256 + i, tl.rand4x(seed, i, 5)[3])
    tl.store(out + 384 + i, tl.randn4x(seed, i)[2])


# run sorting: x={fp32|fp16|bf16|i32}[4,64] out=fp32[3,4,64]:zeros DESCENDING={True|False}
@triton.jit
def sorting(x, out, DESCENDING: tl.constexpr):
    values = tl.load(x + cells(4, 64))
    tl.store(out + cells(4, 64), tl.sort(values, descending=DESCENDING))
    tl.store(out + 256 + cells(4, 8), tl.topk(values, 8))
    tl.store(out + 512 + cells(4, 64), tl.bitonic_merge(values, descending=DESCENDING))


# run rearranging: x=i32[8,16] out=i32[4,128]:zeros
@triton.jit
def rearranging(x, out):
    i = cells(8, 16)
    values = tl.load(x + i)
    tl.store(out + i, tl.flip(values, 0) * 1000 + tl.flip(values, -1))
    left, right = tl.split(values.reshape(8, 8, 2))
    tl.store(out + 128 + i, tl.interleave(right, left))
    both = tl.cat(tl.arange(0, 64), tl.arange(64, 128), can_reorder=True)
    tl.store(out + 256 + both, both)
    row, column = tl.swizzle2d(i // 16, i % 16, 8, 16, 3)
    tl.store(out + 384 + i, row * 16 + column)


# run extremes: x={fp32|bf16|i8}[16,32] out=i32[3,32]:zeros
@triton.jit
def extremes(x, out):
    values = tl.load(x + cells(16, 32))
    tl.store(out + tl.arange(0, 16), tl.argmax(values, 1))
    tl.store(out + 32 + tl.arange(0, 32), tl.argmin(values, 0))
    largest, where = tl.max(values, 0, return_indices=True)
    tl.store(out + 64 + tl.arange(0, 32), where + 100 * largest.to(tl.int32))


# run softmax: x=fp32[8,64] out=fp32[8,64]:zeros tol=1e-5
@triton.jit
def softmax(x, out):
    tl.store(out + cells(8, 64), tl.softmax(tl.load(x + cells(8, 64)), 1, keep_dims=True))


# run picking: x=fp16[16,32] index=i32[16,32]:randint(16) out=fp16[2,512]:zeros bins=i32[2,16]:zeros
@triton.jit
def picking(x, index, out, bins):
    values, picks = tl.load(x + cells(16, 32)), tl.load(index + cells(16, 32))
    tl.store(out + cells(16, 32), tl.gather(values, picks, 0))
    tl.store(out + 512 + cells(16, 32), values.gather(picks * 2, 1))
    tl.store(bins + tl.arange(0, 16), tl.histogram(picks.ravel(), 16))
    tl.store(bins + 16 + tl.arange(0, 16), tl.histogram(picks.ravel(), 16, values.ravel() > 0))


@triton.jit
def collatz(n):
    steps = 0
    while n > 1:
        if n % 2 == 0:
            n //= 2
        else:
            n = 3 * n + 1
        steps += 1
    return steps


@triton.jit
def two_at_once(a0, a1, b0, b1):
    return a0 + b0, a1 + b1, a0 > b0, a1 > b1


# run mapping: x=i32[4,128] out=i32[3,512]:zeros
@triton.jit
def mapping(x, out):
    values = tl.load(x + cells(4, 128))
    tl.store(out + cells(4, 128), tl.map_elementwise(collatz, values))
    total, larger = tl.map_elementwise(two_at_once, values, tl.arange(0, 128), pack=2)
    tl.store(out + 512 + cells(4, 128), total)
    tl.store(out + 1024 + cells(4, 128), larger)


# The emulator runs no inline PTX of a user's, so only launch_inputs.py makes this launch.
# gpu run assembly: x=i32[256] out=i32[2,256]:zeros
@triton.jit
def assembly(x, out):
    i = tl.arange(0, 256)
    total, shifted = tl.inline_asm_elementwise(
        "add.s32 $0, $2, $3; shl.b32 $1, $2, 3;",
        "=&r,=&r,r,r",
        [tl.load(x + i), i],
        dtype=(tl.int32, tl.int32),
        is_pure=True,
        pack=1,
    )
    tl.store(out + i, total + tl.extra.cuda.num_threads())
    tl.store(out + 256 + i, shifted)


@tl.core.extern
def cube_root(x, _semantic=None):
    overloads = {(tl.float32,): ("__nv_cbrtf", tl.float32)}
    return tl.core.extern_elementwise("", "", [x], overloads, is_pure=True, _semantic=_semantic)


# Nor does it have all of these functions.
# gpu run external: x=fp32[128] out=fp32[3,128]:zeros tol=1e-5
@triton.jit
def external(x, out):
    i = tl.arange(0, 128)
    values = tl.load(x + i)
    tl.store(out + i, cube_root(values))
    tl.store(out + 128 + i, libdevice.pow(tl.abs(values), 3) + libdevice.tanh(values))
    tl.store(out + 256 + i, libdevice.popc(i) + libdevice.isnan(values))


# run block_pointers: x=fp32[20,24] out=fp32[24,20]:zeros rows=20 columns=24
@triton.jit
def block_pointers(x, out, rows, columns):
    source = tl.make_block_ptr(x, (rows, columns), (columns, 1), (-4, 0), (16, 32), (1, 0))
    target = tl.make_block_ptr(out, (rows, columns), (1, rows), (-4, 0), (16, 32), (0, 1))
    for _ in range(2):
        block = tl.load(source, boundary_check=(0, 1), padding_option="zero")
        tl.store(target, block + tl.max(block), boundary_check=(0, 1))
        source, target = tl.advance(source, (16, 0)), target.advance((16, 0))


# run descriptors: x=fp16[40,48] out=fp32[40,48]:zeros rows=40 grid=2,2
@triton.jit
def descriptors(x, out, rows):
    source = tl.make_tensor_descriptor(x, [rows, 48], [48, 1], [32, 32], padding_option="nan")
    target = tl.make_tensor_descriptor(out, source.shape, [48, 1], source.block_shape)
    at = [tl.program_id(0) * 32, tl.program_id(1) * 32]
    block = source.load(at)
    target.store(at, block.to(tl.float32) + tl.sum((block != block).to(tl.int32)))


# run host_descriptors: x=bf16[40,48]:block(32,16) out=bf16[40,48]:zeros:block(32,16) grid=2
@triton.jit
def host_descriptors(x, out):
    for column in range(0, x.shape[1], x.block_shape[1]):
        at = [tl.program_id(0) * 32, column]
        out.store(at, -x.load(at))


# run descriptor_atomics: x=i32[4,16,32]:randint(20) grid=3
#   total=i32[12,32]:zeros largest={i32|fp16}[12,32]:zeros
@triton.jit
def descriptor_atomics(x, total, largest):
    values = tl.load(x + tl.program_id(0) * 512 + cells(16, 32))
    tl.make_tensor_descriptor(total, [12, 32], [32, 1], [16, 32]).atomic_add(
        [0, 0], values.to(tl.int32)
    )
    tl.make_tensor_descriptor(largest, [12, 32], [32, 1], [16, 32]).atomic_max(
        [0, 0], values.to(largest.dtype.element_ty)
    )


# run scaled_dot: a=u8[32,64]:randint(256) b=fp32[64,32]:randint(4) out=fp32[32,32]:zeros
#   scales=u8[2,32,2]:randint(125,130) FORMAT={'bf16'|'fp16'|'e5m2'} PACKS_K={True|False}
@triton.jit
def scaled_dot(a, b, out, scales, FORMAT: tl.constexpr, PACKS_K: tl.constexpr):
    left = tl.load(a + (cells(32, 32) if PACKS_K else cells(16, 64)))
    dtype = tl.bfloat16 if FORMAT == "bf16" else tl.float16 if FORMAT == "fp16" else tl.float8e5
    right = tl.load(b + cells(64, 32)).to(dtype)
    left_scales = tl.load(scales + cells(32, 2))
    right_scales = tl.load(scales + 64 + cells(32, 2)) if FORMAT == "e5m2" else None
    product = tl.dot_scaled(
        left, left_scales, "e2m1", right, right_scales, FORMAT, lhs_k_pack=PACKS_K
    )
    tl.store(out + cells(32, 32), product)


# run scaled_dot_packed_right: a=fp32[32,64]:randint(4) b=u8[32,32]:randint(256)
#   scales=u8[32,2]:randint(125,130) out=fp32[32,32]:randint(9)
@triton.jit
def scaled_dot_packed_right(a, b, scales, out):
    left, right = tl.load(a + cells(32, 64)).to(tl.float8e4nv), tl.load(b + cells(32, 32))
    total = tl.load(out + cells(32, 32))
    total = tl.dot_scaled(left, None, "e4m3", right, tl.load(scales + cells(32, 2)), "e2m1", total)
    tl.store(out + cells(32, 32), total)


# run split_dot: a=fp32[32,32] b=fp32[32,32] out=fp32[32,32] PRECISION={'bf16x3'|'bf16x6'} tol=1e-5
@triton.jit
def split_dot(a, b, out, PRECISION: tl.constexpr):
    i = cells(32, 32)
    total = tl.dot(tl.load(a + i), tl.load(b + i), tl.load(out + i), input_precision=PRECISION)
    tl.store(out + i, total)


@tl.core._aggregate
class Span:
    start: tl.tensor
    SIZE: tl.constexpr

    @triton.constexpr_function
    def __init__(self, start, SIZE):
        self.start = start
        self.SIZE = tl.constexpr(SIZE)

    @triton.jit
    def read(self):
        return tl.load(self.start + tl.arange(0, self.SIZE))

    @triton.jit
    def next(self):
        return Span(self.start + self.SIZE, self.SIZE)


# run aggregates: x=i32[3,64] out=i32[64]:zeros count=3
@triton.jit
def aggregates(x, out, count):
    span, total = Span(x, 64), tl.zeros([64], tl.int32)
    for _ in range(count):
        total += span.read()
        span = span.next()
    tl.store(out + tl.arange(0, 64), total)
