#include "compiler/frontend/triton/Library.h"

#include "compiler/syntax/Parser.h"

namespace tilescope::frontend::triton {
namespace {

// The order of operations decides types and rounding, so it is the one that gives Triton's.
constexpr const char *text = R"python(
def cdiv(x, div):
    return (x + div - 1 if tl.core._follows("cdiv-sum-first") else x + (div - 1)) // div

def sigmoid(x):
    return 1 / (1 + tl.exp(-x))

def softmax(x, dim=None, keep_dims=False, ieee_rounding=False):
    axis: tl.constexpr = 0 if dim is None or tl.core._follows("softmax-first-axis") else dim
    keeps: tl.constexpr = keep_dims or tl.core._follows("softmax-keeps-shape")
    weights = tl.exp(x - tl.max(x, axis, keep_dims=keeps))
    return tl.fdiv(weights, tl.sum(weights, axis, keep_dims=keeps), ieee_rounding)

def squeeze(x, dim):
    tl.static_assert(-len(x.shape) <= dim and dim < len(x.shape), "`dim` is not an axis of the tile")
    tl.static_assert(x.shape[dim] == 1, "the axis must have the size 1")
    return x.reshape(x.shape[:dim % len(x.shape)] + x.shape[dim % len(x.shape) + 1:])

def unsqueeze(x, dim):
    tl.static_assert(len(x.shape) > 0, "it takes a tile, not a scalar")
    return x.expand_dims(dim)

def swizzle2d(i, j, size_i, size_j, size_g):
    position = i * size_j + j
    band_size = size_g * size_j
    top = position // band_size * size_g
    height = tl.minimum(size_i - top, size_g)
    within = position % band_size
    return top + within % height, within // height

# Sorting and flipping view a tile as a cube with an axis of size 2 for each bit of an index.

def _across(cube, axis):
    bits = cube.to(tl.core.get_int_dtype(cube.dtype.primitive_bitwidth, True), bitcast=True)
    return (bits ^ tl.xor_sum(bits, axis, keep_dims=True)).to(cube.dtype, bitcast=True)

def _index_bit(cube, bit):
    return tl.arange(0, 2).reshape([2] + [1] * bit) != 0

def flip(x, dim=None):
    by_sums: tl.constexpr = tl.core._follows("arithmetic-sort")
    tl.static_assert(dim is not None or not tl.core._follows("flip-needs-axis"), "it needs `dim`")
    axis: tl.constexpr = len(x.shape) - 1 if dim is None else dim + len(x.shape) if dim < 0 else dim
    tl.static_assert(axis >= 0 and axis < len(x.shape), "`dim` is not an axis of the tile")
    tl.static_assert(not by_sums or dim is None or dim == len(x.shape) - 1, "it works along the last axis only")
    tl.static_assert(x.numel > 1, "it needs more than one element")
    bits: tl.constexpr = tl.standard._log2(x.shape[axis])
    if bits > 0:
        cube = x.reshape(x.shape[:axis] + [2] * bits + x.shape[axis + 1:])
        for bit in tl.static_range(bits):
            if by_sums:
                upper = tl.standard._index_bit(cube, bits - 1 - bit)
                low = tl.sum(cube * ~upper, axis + bit, keep_dims=True)
                cube = tl.where(upper, low, tl.sum(cube * upper, axis + bit, keep_dims=True))
            else:
                cube = tl.standard._across(cube, axis + bit)
        x = cube.reshape(x.shape)
    return x

def _order_by_sums(cube, bit, descends):
    upper = tl.standard._index_bit(cube, bit).to(tl.int32)
    low = tl.sum(cube * (1 - upper), len(cube.shape) - 1 - bit, keep_dims=True)
    high = tl.sum(cube * upper, len(cube.shape) - 1 - bit, keep_dims=True)
    word: tl.constexpr = tl.core.get_int_dtype(cube.dtype.primitive_bitwidth, True)
    change = low.to(word, bitcast=True) ^ high.to(word, bitcast=True)
    bits = cube.to(word, bitcast=True)
    return tl.where((low > high) != descends, bits ^ change, bits).to(cube.dtype, bitcast=True)

def _merge_runs(cube, bits, descends):
    for bit in tl.static_range(bits - 1, -1, -1):
        if tl.core._follows("arithmetic-sort"):
            cube = tl.standard._order_by_sums(cube, bit, descends)
        else:
            partner = tl.standard._across(cube, len(cube.shape) - 1 - bit)
            wants_larger = tl.standard._index_bit(cube, bit) ^ descends
            cube = tl.where((cube > partner) != wants_larger, partner, cube)
    return cube

def _cube_of_rows(x, dim):
    tl.static_assert(dim is None or dim == len(x.shape) - 1, "it works along the last axis only")
    return x.reshape([2] * tl.standard._log2(x.numel) if x.numel > 1 else [1])

def _best(x, count, dim, descends):
    cube = tl.standard._cube_of_rows(x, dim)
    row_bits: tl.constexpr = tl.standard._log2(x.shape[-1])
    kept_bits: tl.constexpr = tl.standard._log2(count)
    for stage in tl.static_range(1, row_bits + 1):
        if stage > kept_bits:
            cube = (tl.max if descends else tl.min)(cube, len(cube.shape) - 1 - kept_bits)
        if stage == row_bits:
            cube = tl.standard._merge_runs(cube, min(stage, kept_bits), descends)
        elif kept_bits > 0:
            alternates = tl.standard._index_bit(cube, min(stage, kept_bits))
            cube = tl.standard._merge_runs(cube, min(stage, kept_bits), alternates)
    return cube.reshape(x.shape[:-1] + [1 << kept_bits])

def sort(x, dim=None, descending=False):
    return tl.standard._best(x, x.shape[-1], dim, not not descending)

def topk(x, k, dim=None, descending=True):
    if tl.core._follows("checked-topk"):
        tl.static_assert(tl.core._is_power_of_two(k) and k <= x.shape[-1], "`k` must be a power of two that the axis holds")
    if k == 1 and tl.core._follows("checked-topk"):
        tl.static_assert(dim is None or dim == len(x.shape) - 1, "it works along the last axis only")
        x = (tl.max if descending else tl.min)(x, -1, keep_dims=True)
    else:
        x = tl.standard._best(x, k, dim, not not descending)
    return x

def bitonic_merge(x, dim=None, descending=False):
    cube = tl.standard._cube_of_rows(x, dim)
    bits: tl.constexpr = tl.standard._log2(x.shape[-1])
    return tl.standard._merge_runs(cube, bits, not not descending).reshape(x.shape)

# Random numbers come from the Philox 4x32 and 4x64 generators.

def philox_impl(c0, c1, c2, c3, k0, k1, n_rounds=10):
    narrow: tl.constexpr = c0.dtype == tl.uint32
    tl.static_assert(narrow or c0.dtype == tl.uint64, "the counter must be u32 or u64")
    for _ in tl.static_range(n_rounds):
        m0 = 0xD2511F53 if narrow else 0xD2E7470EE14C6C93
        m2 = 0xCD9E8D57 if narrow else 0xCA5A826395121157
        c0, c1, c2, c3 = tl.umulhi(m2, c2) ^ c1 ^ k0, m2 * c2, tl.umulhi(m0, c0) ^ c3 ^ k1, m0 * c0
        k0 += 0x9E3779B9 if narrow else 0x9E3779B97F4A7C15
        k1 += 0xBB67AE85 if narrow else 0xBB67AE8584CAA73B
    return c0, c1, c2, c3

def philox(seed, c0, c1, c2, c3, n_rounds=10):
    key, counter = seed, (c0, c1, c2, c3)
    tl.static_assert(key.dtype.is_int() or tl.core._follows("wide-counter"), "the seed must be an integer")
    key = key.to(tl.uint64)
    word: tl.constexpr = tl.uint32 if counter[0].dtype.primitive_bitwidth == 32 else tl.uint64
    high = (key >> 32).to(word) if word == tl.uint32 else tl.zeros([1], word)
    words = [part.to(word, bitcast=True) for part in counter]
    return tl.philox_impl(*words, key.to(word), high, n_rounds)

def randint4x(seed, offset, n_rounds=10):
    if tl.core._follows("wide-counter"):
        low, zero = offset, offset * 0
        high = zero
    else:
        low = offset.to(tl.uint32)
        zero = tl.zeros_like(low)
        high = (offset >> 32).to(tl.uint32) if offset.dtype.primitive_bitwidth > 32 else zero
    return tl.philox(seed, low, high, zero, zero, n_rounds)

def randint(seed, offset, n_rounds=10):
    return tl.randint4x(seed, offset, n_rounds)[0]

def uint_to_uniform_float(x):
    bits: tl.constexpr = x.dtype.primitive_bitwidth
    tl.static_assert(x.dtype.is_int() and bits >= 32, "it takes integers of 32 or 64 bits")
    signed = x.to(tl.core.get_int_dtype(bits, True), bitcast=True)
    return tl.where(signed < 0, ~signed, signed) * (4.6566127342e-10 if bits == 32 else 1.0842020432385337e-19)

def rand(seed, offset, n_rounds=10):
    return tl.uint_to_uniform_float(tl.randint(seed, offset, n_rounds))

def rand4x(seed, offsets, n_rounds=10):
    return [tl.uint_to_uniform_float(word) for word in tl.randint4x(seed, offsets, n_rounds)]

def pair_uniform_to_normal(u1, u2):
    radius = tl.sqrt(-2.0 * tl.log(tl.maximum(1.0e-7, u1)))
    angle = 6.283185307179586 * u2
    return radius * tl.cos(angle), radius * tl.sin(angle)

def randn(seed, offset, n_rounds=10):
    return tl.pair_uniform_to_normal(*tl.rand4x(seed, offset, n_rounds)[:2])[0]

def randn4x(seed, offset, n_rounds=10):
    uniform = tl.rand4x(seed, offset, n_rounds)
    return tl.pair_uniform_to_normal(*uniform[:2]) + tl.pair_uniform_to_normal(*uniform[2:])

# What builtins that have no op of their own come to.

def _unpack_e2m1(pairs, axis, dtype):
    codes = tl.join(pairs & 15, pairs >> 4).to(tl.uint16)
    # As an fp16, the code's exponent and mantissa are its value over 2**14, subnormals included.
    small = ((codes & 7) << 9 | (codes & 8) << 12).to(tl.float16, bitcast=True)
    values = (small * 16384.0).to(dtype)
    if axis < len(pairs.shape) - 1:
        values = values.trans()
    return values.reshape(pairs.shape[:axis] + [2 * pairs.shape[axis]] + pairs.shape[axis + 1:])

def _scaled_operand(x, packed_axis, scales, is_right, dtype, fast_math):
    x = x.to(dtype) if packed_axis is None else tl.standard._unpack_e2m1(x, packed_axis, dtype)
    if scales is not None:
        if scales.dtype.is_floating():
            factors = scales.to(tl.float32)
        else:
            exponents = scales.to(tl.uint8, bitcast=True).to(tl.int32)
            factors = (exponents << 23).to(tl.float32, bitcast=True)
            if not fast_math:
                factors = tl.where(exponents == 255, float("nan"), factors)
        factors = factors.to(dtype)
        if is_right:
            factors = factors.trans()
        inner: tl.constexpr = len(x.shape) - (2 if is_right else 1)
        groups: tl.constexpr = factors.shape[-2 if is_right else -1]
        grouped = x.reshape(x.shape[:inner] + [groups, x.shape[inner] // groups] + x.shape[inner + 1:])
        x = (grouped * factors.expand_dims(-2 if is_right else -1)).reshape(x.shape)
    return x

def _bf16_parts(x):
    first = x.to(tl.bfloat16)
    rest = x - first.to(tl.float32)
    second = rest.to(tl.bfloat16)
    return first, second, (rest - second.to(tl.float32)).to(tl.bfloat16)

def _dot_in_bf16_parts(a, b, acc, uses_thirds):
    a, b = tl.standard._bf16_parts(a), tl.standard._bf16_parts(b)
    small = tl.zeros_like(acc)
    if uses_thirds:
        small = tl.dot(a[0], b[2], tl.dot(a[2], b[0], tl.dot(a[1], b[1], small)))
    small = tl.dot(a[0], b[1], tl.dot(a[1], b[0], small))
    # An infinite operand has NaN as its second part.
    return tl.dot(a[0], b[0], tl.where(small == small, small, 0.0)) + acc

def _any(flags):
    return tl.max(flags.to(tl.int32)) != 0 if len(flags.shape) > 0 else flags

def _atomic_half_extremum(pointers, value, pending, base, is_maximum):
    # What is done, or outside the array, swaps a word for itself.
    words = tl.where(pending, pointers, base).to(tl.pointer_type(tl.int16))
    seen = tl.load(words, volatile=True)
    while tl.standard._any(pending):
        best = (tl.maximum if is_maximum else tl.minimum)(seen.to(value.dtype, bitcast=True), value)
        wanted = tl.where(pending, best.to(value.dtype).to(tl.int16, bitcast=True), seen)
        found = tl.atomic_cas(words, seen, wanted, sem="relaxed")
        pending &= found != seen
        seen = found

def atomic_poll(pointer, expected_value, sem=None, scope=None, timeout_ns=None):
    dtype: tl.constexpr = pointer.dtype.element_ty
    tl.static_assert(dtype.is_int() and dtype.primitive_bitwidth >= 16, "it takes integers of 16 bits or more")
    wanted = tl.cast(expected_value, dtype)
    found = tl.atomic_load(pointer, None, sem, scope) == wanted
    tl.static_assert(found.shape == pointer.shape, "it does not broadcast its pointers")
    if timeout_ns is not None:
        end = tl.extra.cuda.globaltimer() + tl.cast(timeout_ns, tl.int64)
    while tl.standard._any(~found) and (timeout_ns is None or tl.extra.cuda.globaltimer() < end):
        found |= tl.atomic_load(pointer, None, sem, scope) == wanted
    return found
)python";

constexpr std::string_view path = "<triton.language>";

} // namespace

const syntax::FunctionDef *libraryFunction(std::string_view name) {
  static const syntax::Tree tree = syntax::parseModule(SourceFile(path, text));
  for (const syntax::Stmt *stmt : tree.body)
    if (const auto *definition = stmt->getIf<syntax::FunctionDef>();
        definition && definition->name == name)
      return definition;
  return nullptr;
}

bool isLibraryFunction(const JitFunction &function) {
  return function.definition().span.file == path;
}

} // namespace tilescope::frontend::triton
