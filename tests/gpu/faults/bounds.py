import triton
import triton.language as tl


# run sound: x=fp32[1000] out=fp32[1000]:out n=1000 grid=2
@triton.jit
def sound(x, out, n):
    i = tl.program_id(0) * 512 + tl.arange(0, 512)
    tl.store(out + i, tl.load(x + i, mask=i < n), mask=i < n)


# run no_tail_mask: x=fp32[{1001|2048}] out=fp32[1030]:out grid=4
@triton.jit
def no_tail_mask(x, out):
    i = tl.program_id(0) * 512 + tl.arange(0, 512)
    tl.store(out + i, tl.load(x + i))


# run before_the_start: x=i32[64] out=i32[64]:out
@triton.jit
def before_the_start(x, out):
    i = tl.arange(0, 64)
    tl.store(out + i, tl.load(x + i - 3))


# run stray_atomic: out=i32[5,64] grid=2,3
@triton.jit
def stray_atomic(out):
    tl.atomic_add(out + (tl.program_id(1) * 2 + tl.program_id(0)) * 64 + tl.arange(0, 64), 1)


# run half_written: out=fp16[4,256]:out grid=3
@triton.jit
def half_written(out):
    tl.store(out + tl.program_id(0) * 256 + tl.arange(0, 256), 1.0)


# run either_array: a=i32[64] b=i32[32] grid=2
@triton.jit
def either_array(a, b):
    target = a
    if tl.program_id(0) == 1:
        target = b
    tl.store(target + tl.arange(0, 64), 1)
