"""Setting validation text aside, and starting a network from the text's own statistics."""

import torch
from torch import Tensor

from engine.lstm.network import Network
from training.lstm.recipe import Recipe
from training.lstm.scoring import as_tensor

_SHARE, _LEAST, _MOST = 0.02, 4096, 131_072  # how many bytes to set aside
_BLOCK = 512


def split(stream: bytes) -> tuple[Tensor, Tensor]:
    """Training and validation text. The latter is blocks from all over, the same every time."""
    wanted = min(max(_SHARE * len(stream), _LEAST), _MOST, len(stream) / 10)
    block = int(min(_BLOCK, wanted))
    stride = int(len(stream) // (wanted // block))
    view, starts = memoryview(stream), range(0, len(stream), stride)
    training = b"".join(view[start : start + stride - block] for start in starts)
    validation = b"".join(view[start + stride - block : start + stride] for start in starts)
    return as_tensor(training), as_tensor(validation)


@torch.no_grad()
def fresh_network(recipe: Recipe, text: Tensor) -> Network:
    """An untrained network that already knows how common each byte is."""
    network = recipe.network()
    counts = torch.bincount(text[:: len(text) // 1_000_000 + 1], minlength=256) + 0.1
    network.head.bias.copy_((counts / counts.sum()).log())
    return network
