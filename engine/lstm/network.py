"""The network: hashed n-gram embeddings, one LSTM layer, and a head that sees both."""

from collections.abc import Mapping, Sequence

import torch
from torch import Tensor, nn

HISTORY = 7
"""How many recent bytes fit in one int64 with room for a tag; the newest is lowest."""
Memory = tuple[Tensor, Tensor]


def histories(data: Tensor) -> Tensor:
    """[steps + HISTORY - 1, lanes] bytes -> [steps, lanes, 1] histories."""
    shifts = torch.arange(HISTORY - 1, -1, -1, device=data.device) * 8
    return (data.long().unfold(0, HISTORY, 1) << shifts).sum(-1, keepdim=True)


def span_masks(spans: Sequence[int]) -> Tensor:
    """Masks that keep the last so many bytes of a history."""
    return torch.tensor([(1 << 8 * span) - 1 for span in spans])


class Network(nn.Module):
    """Its weights describe it: `from_weights` needs nothing else."""

    masks: Tensor
    table: Tensor
    speakers: Tensor

    def __init__(self, units: int, width: int, rows: int, spans: Sequence[int]) -> None:
        super().__init__()
        # An input is the sum of one row for each recent n-gram. The table recalls spellings at no
        # cost in arithmetic, which leaves the LSTM free for the longer range.
        self.register_buffer("masks", span_masks(spans))
        self.register_buffer("table", torch.zeros(rows, width))
        self.table[:256].normal_()
        # The speaker is one more row in that sum. Row 0 is anyone, and stays zero.
        self.register_buffer("speakers", torch.zeros(1, width))
        self.lstm = nn.LSTM(width, units)
        self.head = nn.Linear(width + units, 256)

    @classmethod
    def from_weights(cls, weights: Mapping[str, Tensor]) -> "Network":
        rows, width = weights["table"].shape
        network = cls(
            weights["lstm.weight_hh_l0"].shape[1], width, rows, [1] * len(weights["masks"])
        )
        network.speakers = weights.get("speakers", network.speakers).float()  # format 1 has none
        network.load_state_dict({**weights, "speakers": network.speakers})
        return network

    def weights(self) -> dict[str, Tensor]:
        """A copy in half precision, which is all that is stored."""
        return {
            name: value.to("cpu", torch.half if value.is_floating_point() else None, copy=True)
            for name, value in self.state_dict().items()
        }

    def slots(self, history: Tensor) -> Tensor:
        """[..., 1] histories -> [..., spans] rows of the table."""
        return (history & self.masks) % len(self.table)

    def forward(
        self, history: Tensor, memory: Memory | None = None, speaker: int = 0
    ) -> tuple[Tensor, Memory]:
        """[steps, lanes, 1] histories -> [steps, lanes, 256] logits of the next byte."""
        inputs = self.table[self.slots(history)].sum(2) + self.speakers[speaker]
        outputs, memory = self.lstm(inputs, memory)
        return self.head(torch.cat([inputs, outputs], -1)), memory
