"""The critic's network in torch. `engine/writing/critic/network.py` runs it a step at a time."""

import math

import torch
from torch import Tensor, nn
from torch.nn import functional

from engine.writing.critic.vocabulary import MARKS, OPENINGS


class Network(nn.Module):
    prior: Tensor  # the log frequencies of the marks

    def __init__(
        self, entries: int, width: int, units: int, spread: float, dropout: float, prior: Tensor
    ) -> None:
        super().__init__()
        self.register_buffer("prior", prior)
        self.words = nn.Parameter(torch.randn(entries, width) * spread)
        self.biases = nn.Parameter(torch.zeros(entries))
        self.openings = nn.Parameter(torch.zeros(OPENINGS, width))
        self.marks = nn.Parameter(torch.zeros(MARKS, width))
        self.lstm, self.drop = nn.LSTM(width, units), nn.Dropout(dropout)
        self.mark_head = nn.Linear(units, MARKS)
        self.mark_gates = nn.Parameter(torch.zeros(MARKS, units))
        self.mark_queries = nn.Parameter(torch.zeros(MARKS, width))
        self.query = nn.Linear(units, width, bias=False)
        self.near_marks = nn.Parameter(torch.zeros(MARKS, width))
        self.near1, self.near2 = nn.Linear(width, width), nn.Linear(width, width)

    def forward(self, words: Tensor, openings: Tensor, marks: Tensor, noise: Tensor) -> Tensor:
        """[time, lanes] inputs -> losses on words, on marks, and on words from the last alone."""
        look_up = functional.embedding
        vectors, before = look_up(words, self.words), torch.cat([marks[:1] * 0, marks[:-2]])
        inputs = vectors[:-1] + look_up(openings[:-1], self.openings) + look_up(before, self.marks)
        hidden = self.drop(self.lstm(self.drop(inputs))[0])
        logits = self.mark_head(hidden).float() + self.prior
        on_marks = functional.cross_entropy(logits.flatten(0, 1), marks[:-1].flatten())

        mark = functional.one_hot(marks[:-1], MARKS).float()
        far = self.query(hidden * (mark @ (1 + self.mark_gates))) + mark @ self.mark_queries
        few = slice(None), slice(words.shape[1] // 4)  # the near part only follows the rest
        last = vectors[:-1][few].detach() + mark[few] @ self.near_marks
        near = self.near2(self.near1(last).relu())
        true = vectors[1:], look_up(words[1:], self.biases[:, None])[..., 0]
        false = look_up(noise, self.words), self.biases[noise]
        fixed = [part[few].detach() for part in true] + [part.detach() for part in false]
        return torch.stack([_contrast(far, *true, *false), on_marks, _contrast(near, *fixed)])


def _contrast(
    query: Tensor, true: Tensor, bias: Tensor, false: Tensor, false_bias: Tensor
) -> Tensor:
    """Noise-contrastive estimation. With noise drawn by frequency, a logit is the wanted score."""
    odds = math.log(len(false))
    missed = functional.softplus(-((query * true).sum(-1) + bias - odds))
    taken = functional.softplus(functional.linear(query, false, false_bias - odds))
    return (missed + taken.sum(-1, dtype=torch.float32)).mean()
