"""Each kernel stores what its comment lists. No argument is specialised to a constant."""

import triton
import triton.language as tl


@triton.jit
def _store(out, values):
    if len(values.shape) == 0:
        tl.store(out, values)
    else:
        tl.store(out + tl.arange(0, values.numel), values.ravel())


@triton.jit
def _classify(n):
    score = n * 10
    if n > 0:
        if n % 2 == 0:
            return 1, score
        score += 1
        if n > 4:
            return 2, score
    else:
        score -= 1
    if n == 3:
        return 3, score
    else:
        return 4, score


@triton.jit
def nested_early_returns(out):  # => 4 -1 4 11 1 20 3 31 1 40 2 51
    for n in range(6):
        kind, score = _classify(n)
        _store(out + 2 * n, tl.join(kind, score))


@triton.jit
def return_from_an_unrolled_loop(out):  # => 1 2 0 0
    limit = tl.program_id(0) + 2
    cursor = out
    for i in tl.static_range(4):
        if i > 0:
            if limit >= 0:
                if i >= limit:
                    return
                cursor += 1
        tl.store(cursor, i + 1)


@triton.jit
def descending_loop(out):  # => 9 6 3 0
    for i in range(9, 0, -3):
        tl.store(out, i)
        out += 1


@triton.jit
def carried_tuples_and_while(out):  # => 55 34 10
    state, kept, rounds = (0, 1), 34, 0
    while rounds < 10:
        state = (state[1], state[0] + state[1])
        kept = kept
        rounds += 1
    tl.store(out, state[0])
    tl.store(out + 1, kept)
    tl.store(out + 2, rounds)


@triton.jit
def alias_is_not_carried(out):  # => 0 4
    current = tl.program_id(0)
    previous = current
    for _ in range(4):
        previous = current
        current += 1
    _store(out, tl.join(previous, current))


@triton.jit
def integer_operators(out):  # => 0 -3 4294967292 2147483644 0 1
    n = tl.program_id(0) - 3
    eight = n - 5
    tl.store(out, n // 10)
    tl.store(out + 1, n % 10)
    tl.store(out + 2, eight >> tl.full((), 1, tl.uint32))
    tl.store(out + 3, eight.to(tl.uint32) >> 1)
    tl.store(out + 4, (n < 0) + (n < 0))
    tl.store(out + 5, n > 3000000000)


@triton.jit
def rearranging(out):  # => 3 2 1 0 7 6 5 4 0 4 1 5 2 6 3 7 0 1 2 3 4 5 6 7
    i = tl.arange(0, 4)
    _store(out, tl.flip(tl.arange(0, 8).reshape(2, 4), 1))
    _store(out + 8, tl.interleave(i, i + 4))
    _store(out + 16, tl.cat(i, i + 4, can_reorder=True))


@triton.jit
def sorting(out):  # => 0 1 2 3 4 5 6 7 6 5 3 0 7 4 2 1 6 5 7 4 6 7 0 2 5 7
    scrambled = tl.arange(0, 8) * 3 % 8 ^ (tl.arange(0, 8) == 3) * 4 ^ (tl.arange(0, 8) == 7) * 4
    _store(out, tl.sort(scrambled.to(tl.float32)))
    _store(out + 8, tl.sort(scrambled.reshape(2, 4), descending=True))
    _store(out + 16, tl.topk(scrambled.reshape(2, 4), 2))
    _store(out + 20, tl.topk(scrambled.reshape(2, 4), 1))
    _store(out + 22, tl.bitonic_merge(tl.interleave(tl.arange(0, 2) * 7, 5 - tl.arange(0, 2) * 3)))


@triton.jit
def reductions(out):  # => 2 0 3 3 2 0 2 1 1 0
    x = tl.arange(0, 4) % 3
    tl.store(out, tl.argmax(x, 0))
    tl.store(out + 1, tl.argmin(x, 0))
    _store(out + 2, tl.cumsum(x, 0, reverse=True))
    _store(out + 6, tl.histogram(x, 4))


@triton.jit
def philox_known_answer(out):  # => 1713891541 3781805453 3159862348 2600524760
    words = tl.randint4x(0, tl.program_id(0))
    for i in tl.static_range(4):
        tl.store(out + i, words[i])


@triton.jit
def float_atomics(out):  # => -1.5 2 -3 -2
    i = tl.arange(0, 4)
    tl.store(out + i, -2.0)
    tl.atomic_max(out + i, i * 3.5 - 1.5, mask=i < 2)
    tl.atomic_min(out + i, i * 4.0 - 11, mask=i >= 2)


@triton.jit
def block_pointers(out):  # => 0 1 2 3 4 5 2 0 5 0
    i = tl.arange(0, 8)
    tl.store(out + i, i, mask=i < 6)
    block = tl.make_block_ptr(out, (2, 3), (3, 1), (0, 0), (2, 2), (1, 0))
    for _ in range(2):
        block = tl.advance(block, (0, 1))
    tl.debug_barrier()
    _store(out + 6, tl.load(block, boundary_check=(1,), padding_option="zero"))
