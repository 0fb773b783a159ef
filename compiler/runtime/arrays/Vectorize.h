#pragma once

// The program is built for any x86-64, and its hot loops once more for AVX2 and FMA. The two
// versions give the same bits.

namespace tilescope::runtime {

#ifdef __x86_64__
template <typename Work>
[[gnu::target("avx2,fma"), gnu::flatten]] void runWithAvx2(const Work &work) {
  work();
}
#endif

/// Runs `work`, and what it inlines, with the widest vectors that the processor has.
template <typename Work>
void vectorized(const Work &work) {
#ifdef __x86_64__
  if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma"))
    return runWithAvx2(work);
#endif
  work();
}

} // namespace tilescope::runtime
