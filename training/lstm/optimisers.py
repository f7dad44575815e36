"""Moving weights along their gradients.

Torch's optimiser classes are avoided. They import its compiler, which takes seconds, and at every
step they call on the GPU, even one that has failed.
"""

from collections.abc import Iterable

import torch
from torch import Tensor, nn
from torch.optim.adamw import adamw


class Layers:
    """Weights that learn by AdamW."""

    def __init__(self, weights: Iterable[Tensor], decay: float) -> None:
        self._weights, self._decay = list(weights), decay
        self._means = list(map(torch.zeros_like, self._weights))
        self._squares = list(map(torch.zeros_like, self._weights))
        self._steps = [weight.new_zeros(()) for weight in self._weights]

    @torch.no_grad()
    def move(self, rate: float) -> None:
        """Uses up their gradients."""
        nn.utils.clip_grad_norm_(self._weights, 1.0)
        gradients = [weight.grad for weight in self._weights if weight.grad is not None]
        adamw(
            *(self._weights, gradients, self._means, self._squares, [], self._steps),
            lr=rate,
            weight_decay=self._decay,
            beta1=0.9,
            beta2=0.99,
            eps=1e-8,
            fused=True,
            amsgrad=False,
            maximize=False,
        )
        for weight in self._weights:
            weight.grad = None


class Rows:
    """Embeddings that learn by row-wise Adagrad, which touches only the rows that were used."""

    def __init__(self, rows: Tensor, inertia: float) -> None:
        self._rows, self._inertia = rows, inertia
        self._squares: Tensor | None = None

    def move(self, slots: Tensor, present: Tensor, gradient: Tensor, rate: float) -> None:
        squares = gradient.square().mean(1, keepdim=True)
        if self._squares is None:
            self._squares = (self._inertia * squares.mean() + 1e-30).repeat(len(self._rows))
        self._squares.index_add_(0, slots.flatten(), (squares * present.square()).flatten())
        scales = -rate * present * self._squares[slots].rsqrt()
        moves = gradient[:, None] * scales[:, :, None]
        self._rows.index_add_(0, slots.flatten(), moves.flatten(0, 1))
