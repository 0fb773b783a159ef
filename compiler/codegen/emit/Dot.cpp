// Matrix products: on tensor cores through mma.sync, or else by each thread for its own results.

#include "compiler/codegen/emit/Emitter.h"
#include "compiler/dialects/Shapes.h"
#include "compiler/gpu/analysis/Dots.h"
#include "compiler/gpu/layout/MmaLayout.h"
#include "compiler/support/Format.h"

namespace tilescope::codegen {
namespace {

using llvm::Value;

/// Without tensor cores every product is an instruction of its own.
constexpr int64_t maxProductsPerThread = 1 << 16;

/// A thread's part of a matrix, addressed by coordinates relative to the thread's first element.
/// Coordinates wrap, which repeats a matrix that is smaller than the instruction.
class Fragment {
public:
  Fragment(Emitter &e, mlir::Value tile)
      : registers(e.of(tile)), layout(e.layoutOf(tile)), shape(shapeOf(tile.getType())) {}

  Value *&at(int64_t batch, int64_t row, int64_t column) {
    Index index = (batch * rows() + row % rows()) * columns() + column % columns();
    return registers[layout.registerOf(index)];
  }

  int64_t rows() const { return shape[shape.size() - 2]; }
  int64_t columns() const { return shape.back(); }

  /// The (batch, row, column) of each register whose row and column are multiples of these.
  llvm::SmallVector<std::array<int64_t, 3>> corners(int height, int width) const {
    llvm::SmallVector<std::array<int64_t, 3>> found;
    for (Index index : gpu::subsetsOf(layout.registerMask())) {
      int64_t column = index % columns(), row = index / columns() % rows();
      if (row % height == 0 && column % width == 0)
        found.push_back({index / columns() / rows(), row, column});
    }
    return found;
  }

  Registers registers;

private:
  LinearLayout layout;
  gpu::Shape shape;
};

std::string mmaName(mlir::Type a, mlir::Type b) {
  auto fp8 = [](mlir::Type type) {
    return llvm::isa<mlir::Float8E5M2Type>(type) ? "e5m2" : "e4m3";
  };
  std::string types = a.isF16()       ? "f32.f32"
                      : a.isBF16()    ? "bf16"
                      : a.isF32()     ? "tf32"
                      : a.isInteger() ? "satfinite.s8"
                                      : format("f32.{0}.{1}.f32", fp8(a), fp8(b));
  return format("mma.m16n8k{0}.row.col.{1}", gpu::mmaDepthBytes / tt::elementBytes(a), types);
}

void multiplyOnTensorCores(Emitter &e, tt::DotOp op, Fragment &a, Fragment &b, Fragment &c) {
  std::string name =
      mmaName(mlir::getElementTypeOrSelf(op.getA()), mlir::getElementTypeOrSelf(op.getB()));
  int perWord = 4 / tt::elementBytes(op.getA().getType());
  int depth = 8 * perWord;
  std::map<Registers, Value *> words;
  auto word = [&](auto element) {
    Registers elements = llvm::map_to_vector<4>(llvm::seq(perWord), element);
    Value *&packed = words[elements];
    return packed ? packed : packed = e.pack(elements, 32).front();
  };

  auto corners = c.corners(gpu::mmaRows, gpu::mmaColumns);
  for (int64_t k = 0; k < a.columns(); k += depth)
    for (auto [batch, m, n] : corners) {
      Registers operands;
      for (int64_t half : {k, k + depth / 2})
        for (int64_t row : {m, m + 8})
          operands.push_back(word([&](int i) { return a.at(batch, row, half + i); }));
      for (int64_t half : {k, k + depth / 2})
        operands.push_back(word([&](int i) { return b.at(batch, half + i, n); }));
      std::array sums{&c.at(batch, m, n), &c.at(batch, m, n + 1), &c.at(batch, m + 8, n),
                      &c.at(batch, m + 8, n + 1)};
      llvm::append_range(operands, llvm::make_pointee_range(sums));
      for (auto [sum, value] : llvm::zip(sums, e.membersOf(e.nvvm(name, operands))))
        *sum = value;
    }
}

void multiplyInThreads(Emitter &e, tt::DotOp op, Fragment &a, Fragment &b, Fragment &c) {
  auto corners = c.corners(1, 1);
  if (a.columns() * static_cast<int64_t>(corners.size()) > maxProductsPerThread)
    Emitter::refuse(op, "this dot is too large to compute without tensor cores; use smaller blocks "
                        "or more warps");
  for (int64_t k = 0; k < a.columns(); ++k)
    for (auto [batch, m, n] : corners) {
      Value *x = a.at(batch, m, k), *y = b.at(batch, k, n), *&sum = c.at(batch, m, n);
      sum = sum->getType()->isIntegerTy() ? e.CreateAdd(e.CreateMul(x, y), sum)
                                          : e.CreateFMA(x, y, sum);
    }
}

} // namespace

void emitDot(Emitter &e, tt::DotOp op) {
  Fragment a(e, op.getA()), b(e, op.getB()), c(e, op.getC());
  (gpu::usesTensorCores(op) ? multiplyOnTensorCores : multiplyInThreads)(e, op, a, b, c);
  e.bind(op.getResult(), std::move(c.registers));
}

} // namespace tilescope::codegen
