"""Compiling the sampler with TorchScript and int8 quantisation, which torch has deprecated."""

import io
import platform
import warnings
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache
from typing import cast

import torch
from torch import Tensor, nn
from torch.ao.nn.quantized import dynamic

from engine.lstm.network import Network
from engine.lstm.ngrams import Ngrams
from engine.lstm.sampler import Sampler

_METHODS = ["read", "words"]  # beside `forward`


def script(network: Network, ngrams: Ngrams) -> bytes:
    """A TorchScript archive of the int8 sampler, which bare `torch.jit.load` can run."""
    with _prepared():
        scripted = torch.jit.script(Sampler(network, ngrams, _int8_linear).eval())
        archive = io.BytesIO()
        frozen = torch.jit.freeze(scripted, _METHODS, optimize_numerics=False)
        torch.jit.save(frozen, archive)
    return archive.getvalue()


def load(archive: bytes) -> Sampler | None:
    """None if another release of torch, or of Prattle, made one that cannot be used."""
    with _prepared(), suppress(RuntimeError):
        loaded = torch.jit.load(io.BytesIO(archive))  # type: ignore[no-untyped-call]
        if all(hasattr(loaded, method) for method in _METHODS):
            return cast(Sampler, loaded)
    return None


@contextmanager
def running() -> Iterator[None]:
    """How to call a sampler. The optimiser would stall early requests, and gains nothing here."""
    with torch.inference_mode(), torch.jit.optimized_execution(False):  # type: ignore[attr-defined]
        yield


@contextmanager
def _prepared() -> Iterator[None]:
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "(?s).*(deprecated|not supported in Python|reduce_range)")
        _start_int8()
        yield


@cache
def _start_int8() -> None:
    """Torch for Linux on Arm starts with its engine for x86, which cannot run there.

    Torch gives some warnings once. They are set off here, since later they would pass the filter.
    """
    engines = torch.backends.quantized
    if platform.machine() in ("aarch64", "arm64") or engines.engine == "none":
        engines.engine = "qnnpack"
    layer = _int8_linear(torch.ones(1, 1), torch.ones(1))
    if engines.engine == "qnnpack":  # its warning reaches Python only from a scripted call
        torch.jit.script(layer)(torch.ones(1, 1))


def _int8_linear(weight: Tensor, bias: Tensor) -> nn.Module:
    scales = weight.abs().amax(1).clamp(min=1e-8) / 127
    zeros = torch.zeros(len(weight), dtype=torch.long)
    layer = dynamic.Linear(weight.shape[1], weight.shape[0])  # type: ignore[no-untyped-call]
    layer.set_weight_bias(torch.quantize_per_channel(weight, scales, zeros, 0, torch.qint8), bias)
    return layer
