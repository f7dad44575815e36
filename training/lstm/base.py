"""The base model: a network that already knows English, to fine-tune from."""

from pathlib import Path

import safetensors.torch

from engine.lstm.network import Network

BASE = Path(__file__).with_name("base.safetensors")


def base_network(rows: int) -> Network:
    """The base, with a table of about `rows` rows or else its own size.

    A row is a remainder, so repeating the table changes no prediction, and makes room to learn.
    """
    weights = safetensors.torch.load_file(BASE)
    times = max(1, rows // len(weights["table"])) | 1  # an even size would ignore older bytes
    return Network.from_weights(weights | {"table": weights["table"].repeat(times, 1)})
