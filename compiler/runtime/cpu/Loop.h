#pragma once

#include "compiler/runtime/arrays/Vectorize.h"
#include "compiler/support/DType.h"

#include <array>
#include <cstdint>
#include <type_traits>
#include <utility>

namespace tilescope::runtime::cpu {

using LoopInputs = std::array<const void *, 3>;

/// An elementwise function over `count` lanes. The output overlaps no input.
using Loop = void (*)(void *output, const LoopInputs &inputs, size_t count);

template <typename Function, typename... Inputs, size_t... Index>
[[gnu::always_inline]] inline void runLoop(void *__restrict output, LoopInputs inputs, size_t count,
                                           std::index_sequence<Index...>) {
  using Result = std::invoke_result_t<Function, Inputs...>;
  using Lane = std::conditional_t<(sizeof(Result) < 4), uint32_t, Result>;
#pragma clang loop unroll(disable) interleave_count(1)
  for (size_t i = 0; i < count; ++i)
    static_cast<Lane *>(output)[i] = Function()(static_cast<const Inputs *>(inputs[Index])[i]...);
}

/// The loop of a lambda with no captures: `loopOf<float, float>([](float a, float b) {...})`.
template <typename... Inputs, typename Function>
Loop loopOf(Function) {
  return [](void *output, const LoopInputs &inputs, size_t count) {
    vectorized([&] {
      runLoop<Function, Inputs...>(output, inputs, count, std::index_sequence_for<Inputs...>());
    });
  };
}

// Each calls `visitor` with a zero of the type of the dtype's lanes.

template <typename Visitor>
auto visitFloatLane(DType dtype, Visitor visitor) {
  return dtype == DType::Fp64 ? visitor(double()) : visitor(float());
}

/// Whatever the dtype, as an unsigned integer.
template <typename Visitor>
auto visitLaneBits(DType dtype, Visitor visitor) {
  return bitWidth(dtype) == 64 ? visitor(uint64_t()) : visitor(uint32_t());
}

template <typename Visitor>
auto visitIntegerLane(DType dtype, Visitor visitor) {
  if (!isSignedInteger(dtype))
    return visitLaneBits(dtype, visitor);
  return bitWidth(dtype) == 64 ? visitor(int64_t()) : visitor(int32_t());
}

template <typename Visitor>
auto visitLane(DType dtype, Visitor visitor) {
  return isFloat(dtype) ? visitFloatLane(dtype, visitor) : visitIntegerLane(dtype, visitor);
}

} // namespace tilescope::runtime::cpu
