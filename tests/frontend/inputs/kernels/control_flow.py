import triton
import triton.language as tl


@triton.jit
def branches(p: "*fp32", n: "i32"):
    x = tl.load(p)
    if n > 0:
        x = x + 1
        both = 1
    elif n:
        both = 2
    else:
        both = 3
    y = both  # => y: i32
    z = x if n > 1 else 0.5  # => z: fp32
    flag = n > 0 and not n > 9 or False  # => flag: i1


@triton.jit
def loops(p: "*fp32", n: "i32", wide: "i64"):
    total, count = tl.zeros([8], tl.float32), 0
    for i in range(n):  # => i: i32
        for j in tl.range(n, wide, 2, num_stages=3):  # => j: i64 & upcast n i32 i64 loop-bounds
            total += tl.load(p + j)
        p += 1
    for k in range(n - 1, -1, -1):  # => k: i32
        while count < k:
            count += 1
    after = total  # => after: fp32[8]


@triton.jit
def _sign(x):
    if x < 0:
        return -1, x
    return 1, -x


@triton.jit
def early_returns(p: "*i32", n: "i32"):
    if n == 0:
        return
    sign, other = _sign(n)  # => sign: i32 & other: i32
    tl.store(p, sign)


@triton.jit
def bound_in_one_branch(n: "i32"):
    if n > 0:
        x = 1
    y = x  # => refused: `x` is not defined


@triton.jit
def bound_in_a_loop(n: "i32"):
    for i in range(n):
        x = i
    y = x  # => refused: `x` is not defined


@triton.jit
def branch_changes_a_type(n: "i32"):
    x = 0
    if n > 0:  # => refused: `x` is i32 before
        x = 0.5


@triton.jit
def branches_disagree(n: "i32"):
    if n > 0:  # => refused: i32 and fp32
        x = 1
    else:
        x = 0.5


@triton.jit
def choices_disagree(n: "i32"):
    x = n if n > 0 else 0.5  # => refused: i32 and fp32


@triton.jit
def loop_changes_a_shape(n: "i32"):
    x = 0.0
    for i in range(n):  # => refused: enters this loop as fp32 and leaves its body as fp32[8]
        x += tl.zeros([8], tl.float32)


@triton.jit
def loop_changes_a_constexpr(n: "i32", N: tl.constexpr = 1):
    for i in range(n):  # => refused: compile-time value 1
        N += 1


@triton.jit
def tile_as_a_condition():
    if tl.arange(0, 8) > 2:  # => refused: tl.where
        pass


@triton.jit
def endless_loop():
    while True:  # => refused: run-time boolean
        pass


@triton.jit
def leaving_a_loop(n: "i32"):
    for i in range(n):
        break  # => refused: Break


@triton.jit
def return_in_a_loop(n: "i32"):
    for i in range(n):
        if i > 2:  # => refused: not allowed inside
            return


@triton.jit
def _two_types(x, WIDE: tl.constexpr):
    if WIDE:
        return x.to(tl.int64)
    return x  # => refused: earlier `return`


@triton.jit
def code_after_a_return_is_typed(n: "i32"):
    y = _two_types(n, True)


@triton.jit
def chained_comparison(n: "i32"):
    inside = 0 < n < 9  # => refused: chained


@triton.jit
def logic_on_integers(n: "i32"):
    both = n and n  # => refused: takes booleans


@triton.jit
def assignment_in_place():
    i = tl.arange(0, 8)
    i[0] = 1  # => refused: only to names
