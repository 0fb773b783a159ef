"""Stands in for Triton: the launcher has the real one's shape, and compiles nothing."""

from triton.runtime.autotuner import Autotuner
from triton.runtime.jit import JITFunction as jit


def autotune(configs, key):
    return lambda kernel: Autotuner(kernel, configs)


def Config(values, num_warps=4):
    return {**values, "num_warps": num_warps, "num_stages": 2}
