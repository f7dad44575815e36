"""An LSTM in many lanes, for the search. Only the words of its corpus and its seed get through."""

from collections.abc import Callable, Sequence
from random import Random

import numpy as np
import torch
from torch import Tensor

from engine.lstm import archive
from engine.lstm.sampler import Sampler
from engine.text.stream import BOUNDARY
from engine.text.tokens import END, Unit
from engine.text.words import words_in

_LONGEST_WORD = 18  # bytes
_BLENDED = 3  # bytes, which all but choose the word; n-grams for the rest would double the time


class LstmLanes:
    count = 1

    def __init__(
        self,
        sampler: Sampler,
        memory: list[Tensor],
        merit: Callable[[str], float | None],
        temperature: float,
        blend: bool,
        random: Random,
    ) -> None:
        """`merit` is a word's, or none for a word that is not allowed."""
        self._sampler, self._merit = sampler, merit
        self._temperature, self._blended = temperature, _BLENDED * blend
        self._noise = np.random.default_rng(random.getrandbits(64))
        self._ended = [False]
        self._memory = memory

    def extend(self, parents: Sequence[int]) -> tuple[list[str], list[float]]:
        noise = torch.from_numpy(self._noise.random((_LONGEST_WORD, len(parents)), np.float32))
        with archive.running():
            self._memory, written = self._sampler.words(
                self._memory, list(parents), self._temperature, noise, self._blended
            )
        drawn = list(map(bytes, written))
        judged = [
            (END, 0.0) if self._ended[p] else self._judge(d)
            for p, d in zip(parents, drawn, strict=True)
        ]
        self._ended = [word.endswith(BOUNDARY) for word in drawn]
        return [token for token, _ in judged], [merit for _, merit in judged]

    def _judge(self, drawn: bytes) -> tuple[str, float]:
        """A word's token and its merit; no token if it is unfinished, or not allowed."""
        if not (drawn[-1:].isspace() or drawn.endswith(BOUNDARY)):
            return "", 0
        text = drawn[:-1].decode()
        tokens, merits = Unit.WORD.tokenise(text), list(map(self._merit, words_in(text)))
        if len(tokens) != 1 or None in merits:
            return "", 0
        return tokens[0], sum(filter(None, merits))
