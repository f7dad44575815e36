"""Setting validation text aside, and starting a network from the text's own statistics."""

import numpy as np
import torch
from torch import Tensor

from engine.lstm.network import Network
from engine.text.stream import BOUNDARY
from training.corpus.cast import Cast
from training.lstm.recipe import Recipe
from training.lstm.scoring import as_tensor

_SHARE, _LEAST, _MOST = 0.02, 4096, 131_072  # how many bytes to set aside
_BLOCK = 512


def split(stream: bytes) -> tuple[Tensor, Tensor]:
    """Training and validation text. The latter is blocks from all over, the same every time."""
    return _split(as_tensor(stream))


def speakers_of(stream: bytes, cast: Cast) -> Tensor | None:
    """For each byte of the training text, its speaker's row."""
    if not cast.speakers:
        return None
    ends = np.flatnonzero(np.frombuffer(stream, np.uint8) == BOUNDARY[0])
    return _split(torch.from_numpy(cast.said_by.repeat(np.diff(ends, prepend=-1))))[0]


def _split(whole: Tensor) -> tuple[Tensor, Tensor]:
    wanted = min(max(_SHARE * len(whole), _LEAST), _MOST, len(whole) / 10)
    block = int(min(_BLOCK, wanted))
    stride = int(len(whole) // (wanted // block))
    stretches = torch.split(whole, stride)
    training = torch.cat([stretch[: stride - block] for stretch in stretches])
    return training, torch.cat([stretch[stride - block :] for stretch in stretches])


def byte_shares(text: Tensor) -> Tensor:
    """[256]: how common each byte is."""
    counts = torch.bincount(text[:: len(text) // 1_000_000 + 1], minlength=256) + 0.1
    return counts / counts.sum()


@torch.no_grad()
def fresh_network(recipe: Recipe, text: Tensor) -> Network:
    """An untrained network that already knows how common each byte is."""
    network = recipe.network()
    network.head.bias.copy_(byte_shares(text).log())
    return network
