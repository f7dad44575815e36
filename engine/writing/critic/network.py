"""A critic's network, in NumPy. `training/critic/network.py` trains the same one in torch.

A score is log P(next | history) - log P(next): how much likelier the history makes it. For words,
training makes that a plain dot product, so nothing is computed for words that no one proposed.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from safetensors import SafetensorError

from engine.cache import Cached
from engine.errors import DamageError
from engine.writing.critic.vocabulary import Seen, Vocabulary
from engine.writing.weights import Floats, unpack

# The generator already knows what follows the last word. Counting that twice makes stock phrases,
# so this share of the score that the last word alone would give is taken off.
_NEAR = 0.5
_CAP = 6.0  # so that a set phrase does not sweep all else away


class Memory(NamedTuple):
    """What the critic makes of several histories, a row for each."""

    hidden: Floats  # [rows, units]
    cell: Floats  # [rows, units]
    marks: NDArray[np.intp]  # [rows]: after the last word
    mark_scores: Floats  # [rows]: of those marks
    query: Floats  # [rows, width]: its product with a word's vector scores that word


class Critic(Cached):
    def __init__(self, stored: bytes) -> None:
        try:
            entries, w = unpack(stored)
        except (SafetensorError, KeyError, UnicodeError):
            raise DamageError("its critic cannot be read") from None
        self.vocabulary, self._weights = Vocabulary(entries), w
        self._size = 5 * len(stored)
        self._units = units = len(w["lstm.weight_hh_l0"]) // 4
        # sigmoid(x) = (1 + tanh(x / 2)) / 2, so with three gates halved one tanh serves all four.
        halves = np.repeat(np.array([0.5, 0.5, 1, 0.5], np.float32), units)
        gates = np.hstack([w.pop("lstm.weight_ih_l0"), w.pop("lstm.weight_hh_l0")])
        self._gates = np.ascontiguousarray(gates.T * halves)
        self._gate_biases = (w["lstm.bias_ih_l0"] + w["lstm.bias_hh_l0"]) * halves
        self._biases = w["biases"] * (1 - _NEAR)
        zeros = np.zeros((1, units), np.float32)
        blank = Memory(zeros, zeros, np.zeros(1, np.intp), zeros[:, 0], zeros)
        self._start = self.read(blank, [0], [Seen(0, 0, 0)])

    @property
    def size(self) -> int:
        return self._size

    def likeness(self, word: int, others: NDArray[np.intp]) -> Floats:
        """The larger, the more alike two words are used."""
        vectors = self._weights["words"]
        likeness: Floats = vectors[others] @ vectors[word] / np.linalg.norm(vectors[others], axis=1)
        return likeness

    def begin(self, tokens: Sequence[Seen]) -> Memory:
        """One row, for a message that opens with these tokens."""
        memory = self._start
        for token in tokens:
            memory = self.read(memory, [0], [token])
        return memory

    def read(self, memory: Memory, rows: Sequence[int], seen: Sequence[Seen]) -> Memory:
        """A row for each of `rows`, after one more token."""
        w, units = self._weights, self._units
        at, words, openings, marks = np.array(
            [(row, *s) for row, s in zip(rows, seen, strict=True)]
        ).T
        inputs = w["words"][words] + w["openings"][openings] + w["marks"][memory.marks[at]]
        gates = np.concatenate([inputs, memory.hidden[at]], 1) @ self._gates  # [rows, 4 * units]
        gates = np.tanh(gates + self._gate_biases)
        enter, stay, _, leave = (0.5 * gates + 0.5).reshape(len(at), 4, units).swapaxes(0, 1)
        cell = stay * memory.cell[at] + enter * gates[:, 2 * units : 3 * units]
        hidden = leave * np.tanh(cell)
        logits = hidden @ w["mark_head.weight"].T + w["mark_head.bias"]  # [rows, marks]
        mark_scores = logits[np.arange(len(at)), marks] - np.log(np.exp(logits + w["prior"]).sum(1))
        far = (hidden * (1 + w["mark_gates"][marks])) @ w["query.weight"].T + w["mark_queries"][
            marks
        ]
        near = (w["words"][words] + w["near_marks"][marks]) @ w["near1.weight"].T + w["near1.bias"]
        near = near.clip(0) @ w["near2.weight"].T + w["near2.bias"]
        return Memory(hidden, cell, marks, mark_scores, far - _NEAR * near)

    def score(
        self, memory: Memory, rows: Sequence[int], seen: Sequence[Seen], unlisted: float = 0
    ) -> Floats:
        """Of each token after its row, together with the mark that the row ends in.

        `unlisted` is added for a word that the critic knows only by its class.
        """
        at, words = np.array(rows, np.intp), np.array([s.word for s in seen], np.intp)
        scores = np.vecdot(memory.query[at], self._weights["words"][words]) + self._biases[words]
        is_class = (words > 0) & (words < self.vocabulary.first_word)
        capped: Floats = (scores + memory.mark_scores[at] + unlisted * is_class).clip(max=_CAP)
        return capped
