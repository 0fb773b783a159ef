// Times the interpreter and the fills. Run it in the repository's root.

#include "compiler/runtime/arrays/Fill.h"
#include "tests/runtime/Harness.h"

namespace {

using namespace tilescope;
using namespace tilescope::harness;
using enum DType;

/// The best of three. Processor time is that of all threads, and holds on a busy machine too.
void measure(const char *name, const std::function<void()> &work) {
  double wall = INFINITY, processor = INFINITY;
  for (int repeat = 0; repeat < 3; ++repeat) {
    std::clock_t ticks = std::clock();
    auto start = std::chrono::steady_clock::now();
    work();
    wall = std::min(
        wall, std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count());
    processor = std::min(processor, double(std::clock() - ticks) / CLOCKS_PER_SEC);
  }
  std::printf("%-44s %6.3f s wall %6.3f s processor\n", name, wall, processor);
}

void measure(const char *name, Kernel kernel) {
  measure(name, [&] { std::fputs(kernel.run().c_str(), stdout); });
}

Kernel matmul(DType dtype, int64_t block) {
  ArrayArgument matrix = input(dtype, {1024, 1024});
  return Kernel(fileAt("tests/workloads/matmul.py"),
                {{"a_ptr", matrix},
                 {"b_ptr", matrix},
                 {"out_ptr", output(Fp16, matrix.shape)},
                 {"M", whole(1024)},
                 {"N", whole(1024)},
                 {"K", whole(1024)},
                 {"BLOCK_M", whole(block)},
                 {"BLOCK_N", whole(block)},
                 {"BLOCK_K", whole(std::min<int64_t>(block, 64))}},
                Grid{(1024 / block) * (1024 / block), 1, 1});
}

} // namespace

int main() {
  measure("softmax, fp16, 4096 x 4096", Kernel(fileAt("tests/workloads/softmax.py"),
                                               {{"x_ptr", input(Fp16, {4096, 4096})},
                                                {"out_ptr", output(Fp16, {4096, 4096})},
                                                {"cols", whole(4096)}},
                                               Grid{4096, 1, 1}));
  measure("matmul, fp16, 1024^3, blocks of 128", matmul(Fp16, 128));
  measure("matmul, fp8e4nv, 1024^3, blocks of 128", matmul(Fp8E4, 128));
  measure("matmul, fp32, 1024^3, blocks of 16", matmul(Fp32, 16));
  measure("randn fill, bf16, 2^28 elements",
          [] { runtime::fillArray(runtime::Array::zeros(Bf16, {1 << 28}), {}, "x"); });
}
