"""Stands in for PyTorch's tensors, as far as the hook looks at them."""

import array
import itertools
import math
import types

CODES = {"float32": "f", "int32": "i", "int64": "q"}


class Tensor:
    def __init__(self, memory, dtype, shape, strides=None, offset=0):
        self.memory, self.dtype, self.shape, self.offset = memory, dtype, tuple(shape), offset
        self.strides = strides or [math.prod(shape[axis + 1 :]) for axis in range(len(shape))]

    def view(self, shape, strides=None, offset=0):
        return Tensor(self.memory, self.dtype, shape, strides, offset)

    def untyped_storage(self):
        return types.SimpleNamespace(data_ptr=lambda: self.memory.buffer_info()[0])

    def data_ptr(self):
        return self.memory.buffer_info()[0] + self.offset * self.memory.itemsize

    def stride(self, axis=None):
        return self.strides if axis is None else self.strides[axis]

    def detach(self):
        return self

    cpu = detach

    def contiguous(self):
        places = itertools.product(*map(range, self.shape))
        steps = [sum(i * stride for i, stride in zip(place, self.strides)) for place in places]
        values = array.array(self.memory.typecode, [self.memory[self.offset + s] for s in steps])
        return Tensor(values, self.dtype, self.shape)


def tensor(values, dtype="float32"):
    memory = array.array(CODES[dtype], values)
    return Tensor(memory, "torch." + dtype, [len(memory)])


class TensorDescriptor:
    def __init__(self, base, block_shape):
        self.base, self.shape, self.strides = base, base.shape, base.strides
        self.block_shape = block_shape
