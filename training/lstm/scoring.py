"""How likely each byte of a text is, to the network and to the n-gram table."""

import torch
from torch import Tensor

from engine.lstm.network import HISTORY, Network, histories
from engine.lstm.ngrams import Ngrams
from engine.text.stream import BOUNDARY

_LANES, _STEPS = 32, 256
_WARM_UP = 96  # bytes that each lane reads before its own stretch


def as_tensor(data: bytes) -> Tensor:
    return torch.frombuffer(bytearray(data), dtype=torch.uint8)


@torch.no_grad()
def lstm_chances(network: Network, data: Tensor) -> Tensor:
    """[len(data)] probabilities. The text is read in parallel lanes, each byte scored once."""
    device = network.table.device
    lanes = min(_LANES, len(data) // _STEPS + 1)
    stretch = -(-len(data) // lanes)
    padded = _padded(data, _WARM_UP, lanes * stretch - len(data))
    text = padded.unfold(0, HISTORY + _WARM_UP + stretch, stretch).T.to(device)
    memory, chances = None, []
    for start in range(0, _WARM_UP + stretch, _STEPS):
        window = text[start : start + _STEPS + HISTORY]
        logits, memory = network(histories(window[:-1]), memory)
        chances.append(logits.float().softmax(2).gather(2, window[HISTORY:, :, None].long()))
    return torch.cat(chances)[_WARM_UP:, :, 0].T.flatten()[: len(data)].cpu()


@torch.no_grad()
def ngram_chances(ngrams: Ngrams, data: Tensor) -> tuple[Tensor, Tensor]:
    """[len(data)] probabilities, and the backoffs that the gate reads."""
    chances, backoffs = [], []
    padded = _padded(data, 0, 0)
    for start in range(0, len(data), 1024):
        window = padded[start : start + 1024 + HISTORY, None]
        probabilities, backoff = ngrams.predict(histories(window[:-1])[:, 0])
        chances.append(probabilities.gather(1, window[HISTORY:].long())[:, 0])
        backoffs.append(backoff)
    return torch.cat(chances), torch.cat(backoffs)


def blend_chances(ngrams: Ngrams, by_lstm: Tensor, by_ngrams: Tensor, backoffs: Tensor) -> Tensor:
    return by_lstm.lerp(by_ngrams, ngrams.trust(backoffs)[:, 0])


def nats(chances: Tensor) -> float:
    """The mean loss, in nats per byte."""
    return -float(chances.double().clamp(min=1e-30).log().mean())


def _padded(data: Tensor, before: int, after: int) -> Tensor:
    """As the sampler begins: nothing, then a boundary."""
    lead = as_tensor(bytes(before + HISTORY - 1) + BOUNDARY)
    return torch.cat([lead, data, data.new_zeros(after)])
