"""The launches that liger-kernel and fla-core make for some layers at a real model's sizes."""

import inspect

import torch
from triton.runtime.autotuner import Autotuner
from triton.runtime.jit import JITFunction, mangle_type


def call_layers():
    from fla.ops.simple_gla import chunk_simple_gla
    from liger_kernel.ops.rms_norm import LigerRMSNormFunction
    from liger_kernel.ops.swiglu import LigerSiLUMulFunction

    def x(*shape):
        return torch.randn(*shape, device="cuda", dtype=torch.bfloat16, requires_grad=True)

    for result in (
        LigerRMSNormFunction.apply(x(8192, 4096), x(4096), 1e-6),
        LigerSiLUMulFunction.apply(x(4096, 11008), x(4096, 11008)),
        chunk_simple_gla(*(x(8, 2048, 16, 128) for _ in "qkv"))[0],
    ):
        result.backward(torch.randn_like(result))


def capture():
    """The first launch of each kernel: the kernel, its grid, its arguments and its options."""
    launches, plain = {}, JITFunction.run

    def run(kernel, *values, grid, warmup, **keywords):
        bound = kernel.signature.bind(
            *values, **{name: keywords[name] for name in kernel.arg_names if name in keywords}
        )
        bound.apply_defaults()
        arguments = {
            name: value.detach() if torch.is_tensor(value) else value
            for name, value in bound.arguments.items()
        }
        sides = tuple(grid(arguments) if callable(grid) else grid)
        options = {name: keywords.get(name) or usual for name, usual in (("num_warps", 4), ("num_stages", 3))}
        launches.setdefault(kernel.__name__, (kernel, sides, arguments, options))
        return plain(kernel, *values, grid=grid, warmup=warmup, **keywords)

    # Each autotuner takes its first config.
    Autotuner._bench = lambda *_, **__: [0.0, 0.0, 0.0]
    JITFunction.run = run
    try:
        call_layers()
    finally:
        JITFunction.run = plain
    return list(launches.values())


def spell(value):
    if torch.is_tensor(value):
        return mangle_type(value)
    return f"tl.{value.codegen_name().split('.')[-1]}" if hasattr(value, "codegen_name") else repr(value)


def tilec_words(kernel, grid, arguments, options):
    words = [inspect.getsourcefile(kernel.fn), "--kernel", kernel.__name__]
    words += ["--grid", ",".join(map(str, grid))]
    words += [f"--{name.replace('_', '-')}={value}" for name, value in options.items()]
    return words + [f"--arg={name}={spell(value)}" for name, value in arguments.items()]
