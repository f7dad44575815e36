"""A smoothed byte n-gram model held in tensors, and the gate that mixes it with the LSTM."""

from collections.abc import Mapping

import torch
from torch import Tensor, nn

from engine.lstm.network import HISTORY, span_masks

ORDERS = HISTORY + 1
MAX_SUCCESSORS = 48
"""A context keeps its commonest successors; the others are reached by backing off."""


class Ngrams(nn.Module):
    """A context's key is its bytes under a leading 1 bit, so all orders share one sorted list."""

    keys: Tensor  # [contexts], sorted
    backoffs: Tensor  # [contexts]: the share left to the next shorter context
    starts: Tensor  # [contexts + 1]: where each context's successors begin
    successors: Tensor  # [entries] bytes
    shares: Tensor  # [entries]: their discounted probabilities
    gate: Tensor  # [ORDERS + 1]: weights on the backoffs, and a bias
    masks: Tensor
    window: Tensor

    def __init__(self, tensors: Mapping[str, Tensor]) -> None:
        super().__init__()
        for name in ("keys", "backoffs", "starts", "successors", "shares", "gate"):
            self.register_buffer(name, tensors[name])
        self.register_buffer("masks", span_masks(range(HISTORY, -1, -1)), persistent=False)
        self.register_buffer("window", torch.arange(MAX_SUCCESSORS), persistent=False)

    def predict(self, history: Tensor) -> tuple[Tensor, Tensor]:
        """[n, 1] histories -> [n, 256] probabilities and [n, ORDERS] backoffs, longest first."""
        wanted = (history & self.masks) + self.masks + 1
        at = torch.searchsorted(self.keys, wanted).clamp_(max=self.keys.size(0) - 1)
        found = self.keys.take(at) == wanted
        backoffs = torch.where(found, self.backoffs.take(at), 1.0)
        left = backoffs.cumprod(1)  # what remains after each order
        reach = left / backoffs * found

        entries = self.starts.take(at).unsqueeze(2) + self.window  # [n, ORDERS, MAX_SUCCESSORS]
        inside = entries < self.starts.take(at + 1).unsqueeze(2)
        entries = entries * inside
        mass = (self.shares.take(entries) * inside * reach.unsqueeze(2)).flatten(1)
        uniform = (left[:, -1:] / 256).expand(-1, 256)
        return uniform.scatter_add(
            1, self.successors.take(entries).flatten(1).long(), mass
        ), backoffs

    def trust(self, backoffs: Tensor) -> Tensor:
        """[n, 1]: the n-gram model's weight, which depends on how sure of itself it is."""
        return torch.addmm(self.gate[-1:], backoffs, self.gate[:-1].unsqueeze(1)).sigmoid()

    def forward(self, history: Tensor, logits: Tensor) -> Tensor:
        """The log-probabilities of the blend, given the LSTM's [n, 256] logits."""
        probabilities, backoffs = self.predict(history)
        return logits.softmax(1).lerp(probabilities, self.trust(backoffs)).add(1e-30).log()
