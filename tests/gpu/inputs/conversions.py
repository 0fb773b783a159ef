import triton
import triton.language as tl

# Every 16-bit pattern in the upper half of an fp32, with and without lower bits that break ties.
# run narrow: out={fp8e4nv|fp8e5|fp16|bf16}[65536] ROUNDING='rtne' LOW={0|1|0x8000} grid=16
# run narrow: out={fp8e5|fp16|bf16}[65536] ROUNDING='rtne' LOW={0|0x1001} grid=16 arch=sm_80
# run narrow: out={fp16|bf16}[65536] ROUNDING='rtz' LOW=0xFFFF grid=16
@triton.jit
def narrow(out, ROUNDING: tl.constexpr, LOW: tl.constexpr):
    i = tl.program_id(0) * 4096 + tl.arange(0, 4096)
    x = (i << 16 | LOW).to(tl.float32, bitcast=True)
    tl.store(out + i, x.to(out.dtype.element_ty, fp_downcast_rounding=ROUNDING))


# run toward_zero: x=fp32[512]:randn*{0.0001|20000} out=fp8e5[512]
@triton.jit
def toward_zero(x, out):
    i = tl.arange(0, 512)
    tl.store(out + i, tl.load(x + i).to(out.dtype.element_ty, fp_downcast_rounding="rtz"))


# run widen: out={fp16|bf16|fp32}[256] FROM=tl.{float8e4nv|float8e5} num_warps={1|8}
# run widen: out={fp16|bf16|fp32}[256] FROM=tl.float8e5 arch=sm_80
@triton.jit
def widen(out, FROM: tl.constexpr):
    i = tl.arange(0, 256)
    tl.store(out + i, i.to(tl.uint8).to(FROM, bitcast=True).to(out.dtype.element_ty))


# run to_all: x={fp16|bf16|fp32|fp64}[256]:randn*{50|30000} out=fp64[13,256]
# run to_all: x={i8[256]:randint(-128,128)|u8[256]:randint(256)} out=fp64[13,256]
# run to_all: x={i16[256]:randint(-32768,32768)|u16[256]:randint(65536)} out=fp64[13,256]
# run to_all: x={i32|i64}[256]:randint(-2000000000,2000000000) out=fp64[13,256]
# run to_all: x={u32|u64}[256]:randint(4000000000) out=fp64[13,256]
# run to_all: x=i1[256]:randint(2) out=fp64[13,256]
@triton.jit
def to_all(x, out):
    i = tl.arange(0, 256)
    dtypes: tl.constexpr = (tl.int1, tl.int8, tl.uint8, tl.int16, tl.uint16, tl.int32, tl.uint32,
                            tl.int64, tl.uint64, tl.float16, tl.bfloat16, tl.float32, tl.float64)
    a = tl.load(x + i)
    for k in tl.static_range(13):
        tl.store(out + k * 256 + i, a.to(dtypes[k]))
