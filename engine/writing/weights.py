"""A small network in a file: its words, and each matrix as bytes with a scale for each row."""

from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np
import safetensors.numpy
from numpy.typing import NDArray
from safetensors import safe_open
from threadpoolctl import threadpool_limits

Floats = NDArray[np.float32]
_WORDS = "entries"


def pack(words: Sequence[str], weights: Mapping[str, Floats]) -> bytes:
    tensors = {_WORDS: np.frombuffer(" ".join(words).encode(), np.uint8)}
    for name, values in weights.items():
        if values.ndim == 1:
            tensors[name] = values.astype(np.float16)
        else:
            scales = np.abs(values).max(1, keepdims=True).clip(1e-4) / 127
            tensors[name] = np.round(values / scales).astype(np.int8)
            tensors[f"{name}.scales"] = scales.astype(np.float32)
    return safetensors.numpy.save(tensors)


def words_in_file(file: Path) -> str:
    """With spaces between them. The weights are not read."""
    with safe_open(file, "numpy") as stored:
        return bytes(stored.get_tensor(_WORDS)).decode()


def unpack(stored: bytes) -> tuple[list[str], dict[str, Floats]]:
    threadpool_limits(1, "blas")  # a step of so small a network is too short to share out
    tensors = safetensors.numpy.load(stored)
    words = tensors.pop(_WORDS).tobytes().decode().split(" ")
    scales = {name: tensors.pop(f"{name}.scales", np.float32(1)) for name in sorted(tensors)}
    return words, {
        name: values.astype(np.float32) * scales[name] for name, values in tensors.items()
    }
