// Ops that index a tile by the values of another: gather and histogram.

#include "compiler/dialects/Shapes.h"
#include "compiler/runtime/cpu/Translator.h"

namespace tilescope::runtime::cpu {

Registers Translator::translateGather(typed::GatherOp op) {
  Register source = read(op.getSource()), indices = read(op.getIndices());
  Register result = out.allocate(indices.count, source.laneBytes);
  Axis axis = axisOf(op, op.getAxis());
  out.add([axis, count = result.count, bytes = source.laneBytes, indexBytes = indices.laneBytes,
           from = source.offset, picks = indices.offset, to = result.offset](Frame &frame) {
    size_t perOuter = count / axis.outer;
    for (size_t i = 0; i < count; ++i) {
      size_t pick = readLane(frame.at(picks), indexBytes, i) % axis.length;
      size_t position = (i / perOuter * axis.length + pick) * axis.inner + i % axis.inner;
      writeLane(frame.at(to), bytes, i, readLane(frame.at(from), bytes, position));
    }
  });
  return {result};
}

Registers Translator::translateHistogram(typed::HistogramOp op) {
  Register input = read(op.getInput());
  Register mask = op.getMask() ? read(op.getMask()) : out.fill(1, input.count, 4);
  Register result = out.fill(0, elementCount(op.getType()), 4);
  out.add([bins = result.count, count = input.count, bytes = input.laneBytes, from = input.offset,
           mask = mask.offset, to = result.offset](Frame &frame) {
    for (size_t i = 0; i < count; ++i)
      if (uint64_t bin = readLane(frame.at(from), bytes, i);
          bin < bins && frame.at<uint32_t>(mask)[i])
        ++frame.at<uint32_t>(to)[bin];
  });
  return {result};
}

} // namespace tilescope::runtime::cpu
