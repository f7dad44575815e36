"""The base model: a network that already knows English, to fine-tune from."""

from pathlib import Path

import safetensors.torch
import torch
from torch import Tensor

from engine.lstm.network import Network
from training.lstm import data, scoring

BASE = Path(__file__).with_name("base.safetensors")
# Fine-tuning wins when the untuned base has under this share of the loss that knowing how common
# each byte is would give: English is at 0.4 to 0.65 and gains, German and Russian are above 0.9.
# The floor on chances keeps a few bytes that it has never met, such as line breaks, from deciding.
_FAMILIAR, _CHANCE_FLOOR = 0.8, 0.002
_JUDGED = 16_384  # bytes, which are plenty to tell a language by


def is_familiar(text: Tensor, validation: Tensor) -> bool:
    """Whether the base is a better start for this text than a new network."""
    pages = torch.split(validation, 512)
    sample = torch.cat(pages[:: len(validation) // _JUDGED + 1])
    chances = scoring.lstm_chances(base_network(0), sample).clamp(min=_CHANCE_FLOOR)
    return scoring.nats(chances) < _FAMILIAR * scoring.nats(data.byte_shares(text)[sample.long()])


def base_network(rows: int) -> Network:
    """The base, with a table of about `rows` rows or else its own size.

    A row is a remainder, so repeating the table changes no prediction, and makes room to learn.
    """
    weights = safetensors.torch.load_file(BASE)
    times = max(1, rows // len(weights["table"])) | 1  # an even size would ignore older bytes
    return Network.from_weights(weights | {"table": weights["table"].repeat(times, 1)})
