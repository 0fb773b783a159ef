#include "compiler/frontend/triton/Library.h"

#include "compiler/syntax/Parser.h"

namespace tilescope::frontend::triton {
namespace {

// The order of operations decides types and rounding, so it is the one that gives Triton's.
constexpr const char *text = R"python(
def cdiv(x, div):
    return (x + (div - 1)) // div

def sigmoid(x):
    return 1 / (1 + tl.exp(-x))

def softmax(x, dim=None, keep_dims=False, ieee_rounding=False):
    axis: tl.constexpr = 0 if dim is None else dim
    weights = tl.exp(x - tl.max(x, axis, keep_dims=keep_dims))
    return tl.fdiv(weights, tl.sum(weights, axis, keep_dims=keep_dims))

def swizzle2d(i, j, size_i, size_j, size_g):
    position = i * size_j + j
    band_size = size_g * size_j
    top = position // band_size * size_g
    height = tl.minimum(size_i - top, size_g)
    within = position % band_size
    return top + within % height, within // height

def histogram(input, num_bins, mask=None):
    tl.static_assert(len(input.shape) == 1 and input.dtype.is_int(), "it takes integers on one axis")
    hits = input[:, None] == tl.arange(0, num_bins)[None, :]
    if mask is not None:
        hits &= tl.expand_dims(mask, -1)
    return tl.sum(hits.to(tl.int32), 0)

# Sorting and flipping view a tile as a cube with an axis of size 2 for each bit of an index.

def _across(cube, axis):
    bits = cube.to(tl.core.get_int_dtype(cube.dtype.primitive_bitwidth, True), bitcast=True)
    return (bits ^ tl.xor_sum(bits, axis, keep_dims=True)).to(cube.dtype, bitcast=True)

def _index_bit(cube, bit):
    return tl.arange(0, 2).reshape([2] + [1] * bit) != 0

def flip(x, dim=None):
    tl.static_assert(dim is not None, "it needs `dim`")
    axis: tl.constexpr = dim + len(x.shape) if dim < 0 else dim
    tl.static_assert(axis >= 0 and axis < len(x.shape), "`dim` is not an axis of the tile")
    bits: tl.constexpr = tl.standard._log2(x.shape[axis])
    if bits > 0:
        cube = x.reshape(x.shape[:axis] + [2] * bits + x.shape[axis + 1:])
        for bit in tl.static_range(bits):
            cube = tl.standard._across(cube, axis + bit)
        x = cube.reshape(x.shape)
    return x

def _merge_runs(cube, bits, descends):
    for bit in tl.static_range(bits - 1, -1, -1):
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
            cube = tl.max(cube, len(cube.shape) - 1 - kept_bits)
        if stage == row_bits:
            cube = tl.standard._merge_runs(cube, min(stage, kept_bits), descends)
        elif kept_bits > 0:
            alternates = tl.standard._index_bit(cube, min(stage, kept_bits))
            cube = tl.standard._merge_runs(cube, min(stage, kept_bits), alternates)
    return cube.reshape(x.shape[:-1] + [1 << kept_bits])

def sort(x, dim=None, descending=False):
    return tl.standard._best(x, x.shape[-1], dim, not not descending)

def topk(x, k, dim=None):
    return tl.standard._best(x, k, dim, True)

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
    tl.static_assert(key.dtype.is_int(), "the seed must be an integer")
    key = key.to(tl.uint64)
    word: tl.constexpr = tl.uint32 if counter[0].dtype.primitive_bitwidth == 32 else tl.uint64
    high = (key >> 32).to(word) if word == tl.uint32 else tl.zeros([1], word)
    words = [part.to(word, bitcast=True) for part in counter]
    return tl.philox_impl(*words, key.to(word), high, n_rounds)

def randint4x(seed, offset, n_rounds=10):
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
