#include "compiler/runtime/cpu/Emitter.h"

namespace tilescope::runtime::cpu {
namespace {

struct CopyAxis {
  int64_t size;
  int64_t toStride;
  int64_t fromStride;
};

template <typename Lane>
void copyLanes(Lane *__restrict to, const Lane *from, std::span<const CopyAxis> axes) {
  auto [size, toStride, fromStride] = axes.front();
  if (axes.size() > 1)
    for (int64_t i = 0; i < size; ++i)
      copyLanes(to + i * toStride, from + i * fromStride, axes.subspan(1));
  else if (toStride == 1 && fromStride == 1)
    std::copy_n(from, size, to);
  else if (toStride == 1 && fromStride == 0)
    std::fill_n(to, size, Lane(*from));
  else
    for (int64_t i = 0; i < size; ++i)
      to[i * toStride] = from[i * fromStride];
}

/// Merges the axes that both sides step through evenly, so that the inner loop is long.
std::vector<CopyAxis> mergeAxes(const View &to, const View &from, llvm::ArrayRef<int64_t> shape) {
  std::vector<CopyAxis> axes;
  for (auto [size, toStride, fromStride] : llvm::zip_equal(shape, to.strides, from.strides)) {
    if (size == 1)
      continue;
    if (!axes.empty() && axes.back().toStride == size * toStride &&
        axes.back().fromStride == size * fromStride)
      axes.back() = {axes.back().size * size, toStride, fromStride};
    else
      axes.push_back({size, toStride, fromStride});
  }
  if (axes.empty())
    axes.push_back({1, 0, 0});
  return axes;
}

} // namespace

Indices rowMajor(llvm::ArrayRef<int64_t> shape) {
  return llvm::to_vector<4>(denseStrides({shape.data(), shape.size()}));
}

Register Emitter::allocate(size_t count, int laneBytes) {
  size_t bytes = std::bit_ceil(std::max<size_t>(count * laneBytes, 64));
  std::vector<size_t> &places = unclaimed[bytes];
  if (places.empty())
    places.push_back(std::exchange(end, end + bytes));
  size_t offset = places.back();
  places.pop_back();
  auto release = [&places, offset](void *) { places.push_back(offset); };
  return {offset, count, laneBytes, std::shared_ptr<void>(nullptr, release)};
}

Steps Emitter::collect(llvm::function_ref<void()> body) {
  Steps outer = std::exchange(steps, {});
  body();
  return std::exchange(steps, std::move(outer));
}

Register Emitter::fill(uint64_t lane, size_t count, int laneBytes) {
  Register result = allocate(count, laneBytes);
  add([=, to = result.offset](Frame &frame) {
    if (laneBytes == 8)
      std::fill_n(frame.at<uint64_t>(to), count, uint64_t(lane));
    else
      std::fill_n(frame.at<uint32_t>(to), count, uint32_t(lane));
  });
  return result;
}

Register Emitter::map(Loop loop, int laneBytes, llvm::ArrayRef<Register> inputs) {
  Register result = allocate(inputs.front().count, laneBytes);
  std::array<size_t, 3> from{};
  for (auto [offset, input] : llvm::zip(from, inputs))
    offset = input.offset;
  add([=, to = result.offset, count = result.count](Frame &frame) {
    loop(frame.at(to), {frame.at(from[0]), frame.at(from[1]), frame.at(from[2])}, count);
  });
  return result;
}

void Emitter::copy(const View &to, const View &from, llvm::ArrayRef<int64_t> shape) {
  int bytes = to.base.laneBytes;
  add([bytes, axes = mergeAxes(to, from, shape), target = to.base.offset + to.start * bytes,
       source = from.base.offset + from.start * bytes](Frame &frame) {
    if (bytes == 8)
      copyLanes(frame.at<uint64_t>(target), frame.at<uint64_t>(source), axes);
    else
      copyLanes(frame.at<uint32_t>(target), frame.at<uint32_t>(source), axes);
  });
}

Register Emitter::gather(const View &from, llvm::ArrayRef<int64_t> shape) {
  Register result = allocate(llvm::product_of(shape), from.base.laneBytes);
  copy({result, rowMajor(shape)}, from, shape);
  return result;
}

Register Emitter::splat(const Register &scalar, size_t count) {
  return count == 1 ? scalar : gather({scalar, {0}}, int64_t(count));
}

void Emitter::assign(llvm::ArrayRef<Register> to, llvm::ArrayRef<Register> from) {
  llvm::SmallVector<std::pair<Register, Register>, 2> moves;
  for (auto [target, source] : llvm::zip_equal(to, from)) {
    if (target.count == 0 || target.offset == source.offset)
      continue;
    bool isOverwritten = llvm::any_of(to, [&](const Register &other) {
      return other.count != 0 && other.offset == source.offset;
    });
    moves.emplace_back(target,
                       isOverwritten ? gather({source, {1}}, int64_t(source.count)) : source);
  }
  for (const auto &[target, source] : moves)
    copy({target, {1}}, {source, {1}}, int64_t(target.count));
}

} // namespace tilescope::runtime::cpu
