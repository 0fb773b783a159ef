#include "compiler/runtime/probe/ShadowMemory.h"

#include "compiler/runtime/BoundsCheck.h"
#include "compiler/runtime/cpu/Dataflow.h"

namespace tilescope::runtime::shadow {

void Distance::add(double actual, double exact) {
  if (!std::isfinite(exact))
    return;
  if (!std::isfinite(actual)) {
    ++lost;
    return;
  }
  long double difference = static_cast<long double>(actual) - exact;
  differences += difference * difference;
  magnitudes += static_cast<long double>(exact) * exact;
  largest = std::max(largest, std::abs(actual - exact));
}

void Distance::add(const Distance &other) {
  differences += other.differences;
  magnitudes += other.magnitudes;
  largest = std::max(largest, other.largest);
  lost += other.lost;
}

double Distance::relative() const {
  if (magnitudes == 0)
    return differences > 0 ? 1 : 0;
  return double(std::min<long double>(std::sqrt(differences / magnitudes), 1e300));
}

ShadowMemory::ShadowMemory(mlir::Operation *kernel, const BoundLaunch &launch) {
  BoundsCheck check({}, launch);
  auto bufferOf = [&](size_t argument) { return check.bufferOf(argument) - check.buffers.data(); };
  // For each buffer, the dtypes that it is written as. I1 stands for a write that is not followed.
  std::vector<std::set<DType>> written(check.buffers.size());
  kernel->walk([&](mlir::Operation *op) {
    if (!cpu::isAccess(op) || llvm::isa<typed::LoadOp>(op))
      return;
    auto atomic = llvm::dyn_cast<typed::AtomicOp>(op);
    bool isFollowed =
        llvm::isa<typed::StoreOp>(op) || (atomic && atomic.getKind() == typed::AtomicKind::Add);
    std::optional<DType> dtype = typed::pointeeOf(op->getOperand(0).getType());
    for (int parameter : cpu::siteOf(op).parameters)
      written[bufferOf(parameter)].insert(isFollowed && dtype ? *dtype : DType::I1);
  });

  copies.resize(written.size());
  for (auto [i, argument] : llvm::enumerate(launch.arguments)) {
    const auto *array = std::get_if<Array>(&argument.value);
    if (!array || !isFloat(array->dtype) || written[bufferOf(i)] != std::set{array->dtype})
      continue;
    Copy &copy = copies[bufferOf(i)];
    if (!copy.storage) {
      uint64_t count = array->storage->size() / byteSize(array->dtype);
      copy = {array->dtype, count, std::make_shared<Storage>(count * sizeof(double))};
      Array whole{array->dtype, {int64_t(count)}, {1}, 0, array->storage};
      for (int64_t index = 0; index < int64_t(count); ++index)
        copy.elements()[index] = whole.doubleAt(index);
    }
    views[i] = {DType::Fp64, array->shape, array->strides, array->offset, copy.storage};
  }
}

std::optional<Array> ShadowMemory::of(size_t argument) const {
  auto found = views.find(argument);
  return found == views.end() ? std::nullopt : std::optional(found->second);
}

} // namespace tilescope::runtime::shadow
