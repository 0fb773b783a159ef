"""Calls liger-kernel and fla-core as a model would, forwards and backwards, at small sizes.

    tilec capture --results -o captures -- python3 tests/libraries/library_calls.py [--jobs 8]

It needs a GPU, PyTorch, Triton and the two libraries. Each autotuner takes its first config.
"""

import argparse
import importlib
import os
import subprocess
import sys
import time
import traceback

os.environ.setdefault("TORCHDYNAMO_DISABLE", "1")

DEVICE = os.environ.get("LIBRARY_CALLS_DEVICE", "cuda")
ROWS, WIDTH, VOCABULARY = 24, 200, 500
LENGTH, HEADS, HEAD = 80, 2, 32


def calls(torch):
    """By name: where the function is, and what makes its arguments and keyword arguments."""
    bf16, fp16, fp32 = torch.bfloat16, torch.float16, torch.float32
    functional = torch.nn.functional

    def x(*shape, dtype=bf16, then=lambda values: values, grad=True):
        return then(torch.randn(*shape, device=DEVICE)).to(dtype).requires_grad_(grad)

    def rows(dtype=bf16, **more):
        return x(ROWS, WIDTH, dtype=dtype, **more)

    def weight(dtype=bf16):
        return x(WIDTH, dtype=dtype)

    def labels():
        return torch.randint(VOCABULARY, (ROWS,), device=DEVICE)

    def log_probabilities(**more):
        return rows(fp32, then=lambda values: values.log_softmax(-1), **more)

    def probabilities(**more):
        return rows(fp32, then=lambda values: values.softmax(-1), **more)

    def heads(dtype=bf16, size=HEAD, **more):
        return x(1, LENGTH, HEADS, size, dtype=dtype, **more)

    def qkv(dtype=bf16):
        unit = lambda values: functional.normalize(values, dim=-1)
        return heads(dtype, then=unit), heads(dtype, then=unit), heads(dtype)

    def decay(*last):
        slow = lambda values: functional.logsigmoid(values) / 8
        return x(1, LENGTH, HEADS, *last, dtype=fp32, then=slow)

    def beta(dtype=bf16):
        return x(1, LENGTH, HEADS, dtype=dtype, then=torch.sigmoid)

    def angles(*shape):
        return [x(*shape, then=wave, grad=False) for wave in (torch.cos, torch.sin)]

    def ragged():
        return {"cu_seqlens": torch.tensor([0, 13, LENGTH], device=DEVICE)}

    def state():
        return {"initial_state": x(1, HEADS, HEAD, HEAD, dtype=fp32), "output_final_state": True}

    liger = {
        "rms_norm.LigerRMSNormFunction": lambda: (rows(), weight(), 1e-6),
        "layer_norm.LigerLayerNormFunction": lambda: (rows(fp16), weight(fp16), weight(fp16), 1e-5),
        "fused_add_rms_norm.LigerFusedAddRMSNormFunction": lambda: (rows(), rows(), weight(), 1e-6),
        "poly_norm.LigerPolyNormFunction": lambda: (rows(fp32), x(3, dtype=fp32), x((), dtype=fp32)),
        "group_norm.LigerGroupNormFunction":
            lambda: (x(2, 6, 50, dtype=fp32), x(6, dtype=fp32), x(6, dtype=fp32), 6, 3, 1e-5),
        "dyt.LigerDyTFunction": lambda: (rows(), x(1), weight(), weight()),
        "geglu.LigerGELUMulFunction": lambda: (rows(), rows()),
        "swiglu.LigerSiLUMulFunction": lambda: (rows(), rows()),
        "swiglu.LigerFusedGateUpSiLUMulFunction": lambda: (rows(fp16),),
        "relu_squared.LigerReLUSquaredFunction": lambda: (rows(),),
        "softmax.LigerSoftmaxFunction": lambda: (rows(fp32),),
        "sparsemax.LigerSparsemaxFunction": lambda: (rows(fp32), -1),
        "rope.LigerRopeFunction":
            lambda: (heads().transpose(1, 2), heads().transpose(1, 2), *angles(1, LENGTH, HEAD)),
        "qwen2vl_mrope.LigerQwen2VLMRopeFunction": lambda: (
            heads().transpose(1, 2), heads().transpose(1, 2), *angles(3, 1, LENGTH, HEAD), [4, 6, 6]
        ),
        "cross_entropy.LigerCrossEntropyFunction":
            lambda: (x(ROWS, VOCABULARY), labels(), None, -100, 1e-4, 0.1, "mean", 30.0),
        "kl_div.LigerKLDivLossFunction": lambda: (log_probabilities(), probabilities(grad=False)),
        "jsd.LigerJSDFunction": lambda: (log_probabilities(), log_probabilities(grad=False)),
        "tvd.LigerTVDLossFunction": lambda: (probabilities(), probabilities(grad=False)),
        "experimental.embedding.LigerEmbeddingFunction":
            lambda: (x(VOCABULARY, 40, dtype=fp32), labels()),
        "multi_token_attention.LigerMultiTokenAttentionFunction":
            lambda: (x(1, 2, 40, 40, dtype=fp32), x(2, 2, 3, 3, dtype=fp32), None, 1, 1),
        "mlp.LigerMLPFunction": lambda: (x(1, 40, 64), x(128, 64), x(128, 64), x(64, 128)),
    }  # fmt: skip
    fla = {
        "ops.gla.chunk_gla": lambda: (*qkv(), decay(HEAD), state()),
        "ops.gla.fused_recurrent_gla": lambda: (*qkv(fp32), decay(HEAD), ragged()),
        "ops.simple_gla.chunk_simple_gla": lambda: (*qkv(fp16), decay(), ragged()),
        "ops.simple_gla.parallel_simple_gla": lambda: (*qkv(), decay()),
        "ops.simple_gla.fused_chunk_simple_gla": lambda: (*qkv(), decay(), state()),
        "ops.delta_rule.chunk_delta_rule": lambda: (*qkv(), beta(), state()),
        "ops.delta_rule.fused_recurrent_delta_rule": lambda: (*qkv(fp16), beta(fp16)),
        "ops.gated_delta_rule.chunk_gated_delta_rule": lambda: (*qkv(), decay(), beta(), ragged()),
        "ops.gated_delta_rule.fused_recurrent_gated_delta_rule":
            lambda: (*qkv(), {"g": decay(), "beta": beta(), **state()}),
        "ops.kda.chunk_kda": lambda: (*qkv(), decay(HEAD), beta()),
        "ops.kda.fused_recurrent_kda": lambda: (*qkv(), decay(HEAD), beta()),
        "ops.hgrn.chunk_hgrn": lambda: (heads(fp32).flatten(2), decay(HEAD).flatten(2)),
        "ops.hgrn.fused_recurrent_hgrn": lambda: (heads().flatten(2), decay(HEAD).flatten(2)),
        "ops.attn.parallel_attn": lambda: (*qkv(fp16), ragged()),
        "ops.based.parallel_based": lambda: (heads(size=16), heads(size=16), heads()),
        "ops.based.fused_chunk_based": lambda: (heads(size=16), heads(size=16), heads()),
        "ops.rwkv6.fused_recurrent_rwkv6": lambda: (*qkv(), decay(HEAD), x(HEADS, HEAD)),
        "ops.attnres.fused_attnres": lambda: (weight(), [rows(), rows(), rows()], weight()),
        "ops.utils.cumsum.chunk_global_cumsum": lambda: (heads(fp32), {"reverse": True}),
        "ops.utils.pooling.mean_pooling": lambda: (heads(), 16),
        "ops.utils.logsumexp.logsumexp_fwd": lambda: (rows(),),
        "ops.utils.softmax.softmax_fwd": lambda: (rows(fp16),),
        "ops.utils.matmul.matmul": lambda: (x(70, 96, dtype=fp16), x(96, 50, dtype=fp16), "relu"),
        "modules.norm.l2norm.l2norm": lambda: (rows(),),
        "modules.norm.layernorm.layer_norm": lambda: (rows(), weight(), weight(), rows()),
        "modules.norm.fused_norm_gate.rms_norm_gated": lambda: (rows(), rows(), weight(), None),
        "modules.rotary.ops.rotary_embedding": lambda: (heads(), *angles(LENGTH, HEAD // 2)),
        "modules.token_shift.ops.token_shift": lambda: (heads().flatten(2), ragged()),
        "modules.causal_conv1d.ops.causal_conv1d":
            lambda: (x(1, LENGTH, 64), x(64, 4), x(64), {"activation": "silu"}),
        "modules.fused_cross_entropy.ops.cross_entropy_loss":
            lambda: (x(ROWS, VOCABULARY), labels(), 0.1),
        "modules.activations.swiglu": lambda: (rows(), rows()),
        "modules.activations.logsigmoid": lambda: (rows(fp32),),
        "modules.activations.sigmoid": lambda: (rows(fp16),),
    }  # fmt: skip
    return {f"fla.{name}": make for name, make in fla.items()} | {
        f"liger_kernel.ops.{name}": make for name, make in liger.items()
    }


def call(torch, name, make):
    torch.manual_seed(0)
    module, _, attribute = name.rpartition(".")
    function = getattr(importlib.import_module(module), attribute)
    arguments = list(make())
    keywords = arguments.pop() if isinstance(arguments[-1], dict) else {}
    results = getattr(function, "apply", function)(*arguments, **keywords)
    results = results if isinstance(results, tuple) else (results,)
    outputs = [result for result in results if getattr(result, "grad_fn", None)]
    try:
        torch.autograd.backward(outputs, [torch.randn_like(output) for output in outputs])
    except NotImplementedError:
        print(f"{name} has no backward pass")


def work(share, shares):
    import torch
    from triton.runtime.autotuner import Autotuner

    Autotuner._bench = lambda *_, **__: [0.0, 0.0, 0.0]
    # What a kernel leaves unwritten is then the same in every run.
    for make in ("empty", "empty_like"):
        plain = getattr(torch, make)
        setattr(torch, make, lambda *a, plain=plain, **k: zeroed(plain(*a, **k)))
    new_empty = torch.Tensor.new_empty
    torch.Tensor.new_empty = lambda *a, **k: zeroed(new_empty(*a, **k))

    failures = 0
    for name, make in list(calls(torch).items())[share::shares]:
        start = time.perf_counter()
        try:
            call(torch, name, make)
            print(f"{name}: {time.perf_counter() - start:.1f} s", flush=True)
        except Exception:
            failures += 1
            print(f"{name} failed: {traceback.format_exc(limit=-1)[-400:]}", flush=True)
    return failures


def zeroed(tensor):
    tensor.detach().zero_()
    return tensor


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--jobs", type=int, default=1)
    parser.add_argument("--share", type=int, default=None, help=argparse.SUPPRESS)
    options = parser.parse_args()
    if options.share is not None or options.jobs == 1:
        return bool(work(options.share or 0, options.jobs))
    command = [sys.executable, __file__, f"--jobs={options.jobs}"]
    workers = [subprocess.Popen([*command, f"--share={share}"]) for share in range(options.jobs)]
    return max(worker.wait() for worker in workers)


if __name__ == "__main__":
    sys.exit(main())
