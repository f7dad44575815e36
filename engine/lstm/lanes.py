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


class LstmLanes:
    count = 1

    def __init__(
        self,
        sampler: Sampler,
        memory: list[Tensor],
        is_known: Callable[[str], bool],
        temperature: float,
        blend: bool,
        random: Random,
    ) -> None:
        self._sampler, self._is_known = sampler, is_known
        self._temperature, self._blend = temperature, blend
        self._noise = np.random.default_rng(random.getrandbits(64))
        self._ended = [False]
        self._memory = memory

    def extend(self, parents: Sequence[int]) -> list[str]:
        noise = torch.from_numpy(self._noise.random((_LONGEST_WORD, len(parents)), np.float32))
        with archive.running():
            self._memory, written = self._sampler.words(
                self._memory, list(parents), self._temperature, noise, self._blend
            )
        drawn = list(map(bytes, written))
        tokens = [
            END if self._ended[p] else self._token(d) for p, d in zip(parents, drawn, strict=True)
        ]
        self._ended = [word.endswith(BOUNDARY) for word in drawn]
        return tokens

    def _token(self, drawn: bytes) -> str:
        if not (drawn[-1:].isspace() or drawn.endswith(BOUNDARY)):
            return ""
        word = drawn[:-1].decode()
        tokens = Unit.WORD.tokenise(word)
        is_known = len(tokens) == 1 and all(map(self._is_known, words_in(word)))
        return tokens[0] if is_known else ""
