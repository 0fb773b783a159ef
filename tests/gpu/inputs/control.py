import triton
import triton.language as tl

# run loops: x=i32[8,512] out=i32[512]:zeros n={0|2|7}
@triton.jit
def loops(x, out, n):
    i = tl.arange(0, 512)
    p = x + i
    total = tl.zeros((512,), tl.int32)
    for row in range(n, 0, -1):
        tile = tl.load(p)
        if row % 2 == 0:
            total += tile * tl.sum(tile)
        else:
            total -= row
        for _ in range(row):
            total = total * 3 + 1
        p += 512
    tl.store(out + i, total)


# run collatz: x=i32[256]:randint(1,30) out=i32[256]:zeros
@triton.jit
def collatz(x, out):
    i = tl.arange(0, 256)
    value = tl.load(x + i)
    steps = tl.zeros_like(value)
    while tl.max(value) > 1:
        steps += value > 1
        value = tl.where(value == 1, 1, tl.where(value % 2 == 0, value // 2, 3 * value + 1))
    tl.store(out + i, steps)


# run grid_walk: a=i32[24,32]:zeros b=i32[24,32]:zeros grid=2,3,4
@triton.jit
def grid_walk(a, b):
    program = tl.program_id(0) + tl.num_programs(0) * (
        tl.program_id(1) + tl.num_programs(1) * tl.program_id(2))
    if program % 5 == 0:
        return
    target = a
    if program % 2 == 0:
        target = b
    tl.store(target + program * 32 + tl.arange(0, 32), program + tl.num_programs(2))


# run moving_pointers: x=i32[1024] out=i32[1024]:zeros n={0|3} step={16|-3}
@triton.jit
def moving_pointers(x, out, n, step):
    i = tl.arange(0, 128)
    source, target = x + 512 + i, out + i
    for turn in range(n):
        source += step
        for _ in range(2):
            tl.store(target, tl.load(source))
            target += 128
        source = source + turn.to(tl.int8) - 1
    tl.store(target, tl.load(source))
