import math

import triton
import triton.language as tl

ANNOTATED: tl.constexpr = 8


@triton.jit
def types(h: "*fp16", b: "*bf16", flags: "*i1"):
    i = tl.arange(0, ANNOTATED)  # => i: i32[8]
    x = tl.load(h + i) * 2.0  # => x: fp32[8] & upcast tl.load(h + i) fp16 fp32 strong-literal
    y = tl.load(b + i)
    total = tl.sum(y, 0)  # => total: fp32 & upcast y bf16 fp32 bf16-sum
    flag = tl.load(flags)  # => flag: i8
    first = (x, i)  # => first: fp32[8]


@triton.jit
def min_is_not_a_constant():
    i = tl.arange(0, min(8, 16))  # => refused: must be a compile-time integer


@triton.jit
def plain_number_on_the_left():
    x = math.pi * 2  # => refused: wrap it in tl.constexpr


@triton.jit
def three_conditions(n: "i32"):
    x = n > 0 and n < 9 and n != 4  # => refused: takes two operands


@triton.jit
def later_name():
    i = tl.arange(0, 8)
    x = tl.gather(i, i, 0)  # => refused: no name `gather` in Triton 3.1; Triton 3.6 has it


@triton.jit
def later_parameter():
    x = tl.sum(tl.arange(0, 8), 0, dtype=tl.int64)  # => refused: no parameter `dtype`


@triton.jit
def later_method():
    x = tl.arange(0, 8).sum(0)  # => refused: Triton 3.6 has it


@triton.jit
def _helper_that_returns(n):
    return n


@triton.jit
def return_in_a_callee(n: "i32"):
    for i in range(n):
        if i > 2:  # => refused: not allowed inside
            _helper_that_returns(i)
