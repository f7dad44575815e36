"""One step of learning: a batch of text through the network, and the weights moved."""

import warnings

import torch
from torch import Tensor
from torch.nn import functional

from engine.lstm.network import HISTORY, Network, histories
from training.lstm.hardware import Hardware
from training.lstm.optimisers import Layers, Rows
from training.lstm.recipe import Recipe
from training.lstm.threads import Threads

_RESTART_EVERY = 4  # steps between moving one lane elsewhere, with its memory wiped
_UNNAMED_EVERY = 5  # lanes
_SPEAKER_RATE = 0.1


class Learner:
    """Reads the text in parallel lanes, each carrying its memory from one step to the next."""

    def __init__(
        self,
        network: Network,
        text: Tensor,
        recipe: Recipe,
        hardware: Hardware,
        speakers: Tensor | None = None,
    ) -> None:
        """`speakers` has the row of each byte's speaker."""
        device = hardware.device
        self.network, self.recipe, self.steps = network.to(device), recipe, 0
        self._threads = Threads(hardware.threads)
        self._text, self._dtype = text.to(device), hardware.dtype
        self._places = (torch.arange(recipe.lanes) * len(text) // recipe.lanes).to(device)
        self._window = torch.arange(recipe.span + HISTORY, device=device)[:, None]
        units = network.lstm.hidden_size
        self._memory = torch.zeros(2, 1, recipe.lanes, units, dtype=self._dtype, device=device)
        self._layers = Layers(network.parameters(), recipe.decay)
        self._speakers = None if speakers is None else speakers.to(device)
        self._table = Rows(network.table, recipe.table_inertia)
        self._speaker_rows = Rows(network.speakers, recipe.table_inertia)
        # Random numbers are slow, so weight-drop masks are windows on one long one.
        self._drops = self._kept(recipe.weight_drop, 8 * units**2)

    def step(self, pace: float) -> float:
        """Learn from the next stretch of each lane, at `pace` times the full rates."""
        with self._threads.step():
            return self._learn(pace)

    def _learn(self, pace: float) -> float:
        recipe, network = self.recipe, self.network
        places = (self._places + self._window) % len(self._text)  # [time, lanes]
        window = self._text[places]
        slots = network.slots(histories(window[:-1])).flatten(0, 1)  # [bytes, n-grams]
        present = self._kept(recipe.ngram_drop, *slots.shape).float()
        present[:, 0] = 1  # the last byte itself is never hidden
        inputs = functional.embedding_bag(
            slots, network.table, mode="sum", per_sample_weights=present
        )
        if self._speakers is not None:
            # Some lanes are told of no speaker, so that the model as a whole has a voice too.
            named = torch.arange(recipe.lanes, device=places.device) % _UNNAMED_EVERY != 0
            rows = (self._speakers[places[HISTORY:]] * named).view(-1, 1).long()
            inputs += network.speakers[rows[:, 0]]
        logits = self._logits(inputs.requires_grad_().view(recipe.span, recipe.lanes, -1))
        loss = functional.cross_entropy(logits.flatten(0, 1), window[HISTORY:].flatten().long())
        loss.backward()  # type: ignore[no-untyped-call]

        self._layers.move(recipe.rate * pace)
        assert inputs.grad is not None
        self._table.move(slots, present, inputs.grad, recipe.table_rate * pace)
        if self._speakers is not None:
            self._speaker_rows.move(rows, (rows > 0).float(), inputs.grad, _SPEAKER_RATE * pace)

        self.steps += 1
        self._places += recipe.span
        if self.steps % _RESTART_EVERY == 0:  # replies, too, begin with no memory
            lane = self.steps // _RESTART_EVERY % recipe.lanes
            self._places[lane] = int(torch.randint(len(self._text), ()))
            self._memory[:, :, lane] = 0
        return float(loss.detach())

    def _logits(self, inputs: Tensor) -> Tensor:
        """`Network.forward` from the inputs on, with dropout and in the training precision."""
        recipe, network = self.recipe, self.network
        inputs = inputs.to(self._dtype)
        weights = [weight.to(self._dtype) for weight in network.lstm.parameters()]
        if recipe.weight_drop:
            size = weights[1].numel()
            mask = self._drops.narrow(0, int(torch.randint(size, ())), size)
            weights[1] = weights[1] * mask.view_as(weights[1])
        with warnings.catch_warnings(action="ignore"):  # cuDNN would rather have them in one block
            outputs, *memory = torch.lstm(
                inputs, tuple(self._memory), weights, True, 1, 0, True, False, False
            )
        self._memory = torch.stack(memory).detach()
        if recipe.output_drop:
            outputs = outputs * self._kept(recipe.output_drop, 1, *outputs.shape[1:])
        weight, bias = (tensor.to(self._dtype) for tensor in network.head.parameters())
        return functional.linear(torch.cat([inputs, outputs], -1), weight, bias).float()

    def _kept(self, share: float, *shape: int) -> Tensor:
        """A dropout mask."""
        kept = torch.rand(shape, device=self._text.device) >= share
        return (kept / (1 - share)).to(self._dtype)
