"""Fitting a critic's network to a text."""

import threading
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from engine.writing.critic.vocabulary import MARKS, Vocabulary
from engine.writing.weights import pack
from training.critic.network import Network
from training.lstm.hardware import Hardware
from training.watching import Advance

_WARM_UP = 50  # steps


@dataclass(frozen=True)
class Recipe:
    words: int
    classes: int
    width: int
    units: int
    steps: int
    lanes: int
    span: int  # tokens
    negatives: int
    rate: float
    dropout: float
    spread: float  # of the words' first vectors. In a short run, small ones leave it no memory


def fit(
    vocabulary: Vocabulary,
    text: NDArray[np.int16],
    recipe: Recipe,
    machine: Hardware,
    advance: Advance,
    interrupted: threading.Event | None = None,
) -> bytes:
    """`text` is [tokens, 3], as the vocabulary sees them."""
    device, entries = machine.device, len(vocabulary.entries)
    seen = torch.from_numpy(text).to(device)
    words = torch.bincount(seen[:, 0].long(), minlength=entries).float() + 1
    marks = torch.bincount(seen[seen[:, 0] > 0, 2].long(), minlength=MARKS).float() + 1
    prior = (marks / marks.sum()).log()
    network = Network(entries, recipe.width, recipe.units, recipe.spread, recipe.dropout, prior)
    network.to(device)
    optimiser = torch.optim.AdamW(
        network.parameters(), betas=(0.9, 0.99), weight_decay=0.03, fused=True
    )
    for step, batch in zip(range(recipe.steps), _batches(seen, recipe), strict=False):
        if interrupted and interrupted.is_set():
            break
        pace = min((step + 1) / _WARM_UP, 1, (1 - step / recipe.steps) / 0.7)
        optimiser.param_groups[0]["lr"] = recipe.rate * pace
        with torch.autocast(device.type, torch.bfloat16, machine.dtype == torch.bfloat16):
            losses = network(*batch.unbind(-1), torch.multinomial(words, recipe.negatives, True))
        losses.sum().backward()
        torch.nn.utils.clip_grad_norm_(network.parameters(), 1.0)
        optimiser.step()
        optimiser.zero_grad()
        if (step + 1) % _WARM_UP == 0:
            advance((step + 1) / recipe.steps, f"loss {float(losses[0].detach()):.2f}")
    weights = {name: tensor.cpu().numpy() for name, tensor in network.state_dict().items()}
    return pack(vocabulary.entries, weights)


def _batches(seen: Tensor, recipe: Recipe) -> Iterator[Tensor]:
    """[time, lanes, 3] windows that each begin at the start of a message."""
    starts = (seen[:-1, 0] == 0).nonzero()[:, 0]
    window = torch.arange(recipe.span + 1, device=seen.device)[:, None]
    while True:
        places = torch.arange(int(torch.randint(recipe.span, ())), len(seen), recipe.span)
        places = places[torch.randperm(len(places))].to(seen.device)
        for batch in torch.split(
            starts[torch.searchsorted(starts, places) % len(starts)], recipe.lanes
        ):
            if len(batch) == recipe.lanes:
                yield seen[(batch + window) % len(seen)].long()
