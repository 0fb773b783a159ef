"""Each `check` must run once and hold. `mystery` is a module that cannot be followed."""

import mystery

UNKNOWN = mystery.anything
check(mystery.f(1)[2].g + 3, UNKNOWN)

agreed = differs = 1
if mystery.flag:
    differs, only_here = 2, (3, 4)
check((agreed, differs, only_here), (1, UNKNOWN, (3, 4)))
check(((1, 2) if mystery.flag else (1, 3), mystery.flag and False, mystery.flag or 0), ((1, UNKNOWN), False, UNKNOWN))


def guarded(size):
    if mystery.is_bad(size):
        raise ValueError("bad size")
    return size * 2


def two_ways():
    if mystery.flag:
        return 1
    return 2


check((guarded(4), two_ways()), (8, UNKNOWN))

kept = [1]
if mystery.flag:
    kept.append(2)
check((len(kept), len([n for n in range(4) if mystery.keeps(n)])), (UNKNOWN, UNKNOWN))

total = 0
for item in mystery.items():
    check(item, UNKNOWN)
    total += 1
check(total, UNKNOWN)


@mystery.decorator(option=1)
def decorated():
    return 5


check(decorated(), 5)
mystery.benchmark(lambda: check(1, 1))

# An error, an endless loop or an absurd size costs only its own result.
check((1 + "a", no_such_name, [][0], 1 // 0), (UNKNOWN,) * 4)
check((9**9**9, 1 << 10**9, "a" * 10**9, [0] * 10**9, sum(range(10**12))), (UNKNOWN,) * 5)
spins = 0
while True:
    spins += 1
check(spins, UNKNOWN)

found = False
for n in range(10**9):
    if n == 10**6:
        found = True
check(found, UNKNOWN)


def endless(n):
    return endless(n + 1) + endless(n + 2)


def main():
    result = endless(0)
    check(result, UNKNOWN)


main()
nested = []
nested.append(nested)
check(len(repr(nested)) < 100, True)
