#include "tests/gpu/RandomKernel.h"

#include "compiler/support/Format.h"

#include "llvm/ADT/StringExtras.h"

#include <random>

namespace tilescope::test {
namespace {

using Shape = std::vector<int>;

constexpr int largestTile = 4096;

int sizeOf(const Shape &shape) {
  return std::reduce(shape.begin(), shape.end(), 1, std::multiplies());
}

std::string tuple(const Shape &values) {
  return format("({0},)", llvm::make_range(values.begin(), values.end()));
}

/// Builds the statements that change one tile, `x`, which is always int32.
class Generator {
public:
  explicit Generator(unsigned seed) : random(seed) {}

  Case run() {
    shape = shapeOfSize(1 << (3 + below(10)));
    line("x = " + load(shape));
    for (int count = 2 + below(5); count > 0; --count)
      step();
    line(format("tl.store(out + {0} + {1} * tl.program_id(0), x, mask={2})", offsets(shape, 1),
                largestTile, mask(shape)));
    std::string source = "import triton\nimport triton.language as tl\n\n@triton.jit\n"
                         "def affine(a, b, c, d):\n    return a * c, b * c + d\n\n@triton.jit\n"
                         "def kernel(p8, p16, p32, p64, out, n):\n" +
                         body;
    return {"random.py", source, "kernel",
            format("p8=i8[{0}] p16=i16[{0}] p32=i32[{0}] p64=i64[{0}] out={1}[{2}] n={3} grid=2 "
                   "num_warps={4} arch={5}",
                   4 * largestTile, oneOf({"i16", "i32", "i64"}), 2 * largestTile,
                   oneOf({"7", "16", "48"}), 1 << below(4), oneOf({"sm_80", "sm_90"}))};
  }

private:
  int below(size_t count) { return static_cast<int>(random() % count); }
  const char *oneOf(std::initializer_list<const char *> choices) {
    return choices.begin()[below(choices.size())];
  }
  void line(const std::string &text) { body += std::string(indent, ' ') + text + "\n"; }

  Shape permutation(size_t rank) {
    Shape order(rank);
    for (size_t axis = 0; axis < rank; ++axis) {
      order[axis] = static_cast<int>(axis);
      std::swap(order[axis], order[below(axis + 1)]);
    }
    return order;
  }

  Shape shapeOfSize(int size) {
    Shape sides(1 + below(3), 1);
    for (; size > 1; size /= 2)
      sides[below(sides.size())] *= 2;
    return sides;
  }

  static std::string coordinate(const Shape &sides, size_t axis) {
    std::vector<std::string> slices(sides.size(), "None");
    slices[axis] = ":";
    return format("tl.arange(0, {0})[{1}]", sides[axis], llvm::join(slices, ", "));
  }

  /// Dense, with the axes in any order, unless `stride` spreads it.
  std::string offsets(const Shape &sides, int stride) {
    std::vector<std::string> terms;
    for (int axis : permutation(sides.size())) {
      terms.push_back(format("{0} * {1}", coordinate(sides, axis), stride));
      stride *= sides[axis];
    }
    return "(" + llvm::join(terms, " + ") + ")";
  }

  std::string mask(const Shape &sides) {
    std::string index = coordinate(sides, below(sides.size()));
    return index + oneOf({" < n", " >= 0", " < 1024", " + 4 < n", " <= n", " // 4 != 1"});
  }

  std::string load(const Shape &sides) {
    std::string pointer = oneOf({"p8", "p16", "p32", "p64"});
    std::string index = offsets(sides, below(4) ? 1 : 2);
    index +=
        oneOf({"", "", "", " + 1", " + n", " // 4", " % n", " % 32", " + 64 * tl.program_id(0)"});
    return format("tl.load({0} + ({1}), mask={2}, other=3).to(tl.int32)", pointer, index,
                  mask(sides));
  }

  void step() {
    switch (int axis = below(shape.size()); below(10)) {
    case 0:
      shape = shapeOfSize(sizeOf(shape));
      return line("x = tl.reshape(x, " + tuple(shape) + ")");
    case 1: return permute();
    case 2: return reduce(axis);
    case 3: return joinOrSplit();
    case 4: return dot();
    case 5: return nest();
    default: return keepShape();
    }
  }

  void keepShape() {
    int axis = below(shape.size());
    std::string reverse = oneOf({"True", "False"});
    Shape part = shape;
    switch (below(6)) {
    case 0: return line(format("x = tl.cumsum(x, {0}, reverse={1})", axis, reverse));
    case 1:
      return line(format("x = tl.associative_scan((x | 1, x), {0}, affine, reverse={1})[1]", axis,
                         reverse));
    case 2:
      return line(format("x = x - tl.{0}(x, {1}, keep_dims=True)", oneOf({"sum", "max"}), axis));
    case 3: return line("x = tl.where(" + mask(shape) + ", x, x.to(tl.int8) + 1)");
    case 4: part[axis] = 1; [[fallthrough]];
    default: return line("x = x * 3 + " + load(part));
    }
  }

  void permute() {
    Shape order = permutation(shape.size()), before = shape;
    for (size_t axis = 0; axis < order.size(); ++axis)
      shape[axis] = before[order[axis]];
    line("x = tl.permute(x, " + tuple(order) + ")");
  }

  void reduce(int axis) {
    if (shape.size() == 1)
      return line("x = x + tl.sum(x)");
    line(format("x = tl.{0}(x, {1})", oneOf({"sum", "min", "argmax"}), axis));
    shape.erase(shape.begin() + axis);
  }

  void joinOrSplit() {
    if (sizeOf(shape) < largestTile && shape.size() < 4 && (below(2) || shape.back() == 1)) {
      line("x = tl.join(x, " + load(shape) + ")");
      shape.push_back(2);
    } else if (shape.back() > 1) {
      shape.back() /= 2;
      Shape pairs = shape;
      pairs.push_back(2);
      line("x, y = tl.split(tl.reshape(x, " + tuple(pairs) + "))");
      line("x = x * 5 + y");
    }
  }

  void dot() {
    int depth = 32 << below(2), rows = sizeOf(shape) / depth, columns = 16 << below(2);
    if (rows < 16)
      return keepShape();
    std::string dtype = oneOf({"tl.int8", "tl.float16", "tl.bfloat16", "tl.float32"});
    std::string other = load({depth, columns});
    line(format("x = tl.dot((tl.reshape(x, {0}) % 8).to({1}), ({2} % 8).to({1})).to(tl.int32)",
                tuple({rows, depth}), dtype, other));
    shape = {rows, columns};
  }

  void nest() {
    line(oneOf({"for _i in range(n % 5):", "if tl.program_id(0) == 1:", "for _i in range(2):"}));
    indent += 4;
    for (int count = 1 + below(3); count > 0; --count)
      below(6) || indent > 8 ? keepShape() : nest();
    indent -= 4;
  }

  std::mt19937 random;
  Shape shape;
  std::string body;
  int indent = 4;
};

} // namespace

Case randomKernel(unsigned seed) { return Generator(seed).run(); }

} // namespace tilescope::test
