"""An LSTM in many lanes, for the search. Only the words of its corpus and its seed get through."""

from collections.abc import Sequence, Set

import numpy as np
import torch
from torch import Tensor

from engine.lstm import archive
from engine.lstm.sampler import Sampler
from engine.requests import Generator
from engine.text.stream import BOUNDARY
from engine.text.tokens import Unit
from engine.text.words import words_in
from engine.writing.judging import Job
from engine.writing.tokens import ENDING, Token, read, recall

_LONGEST_WORD = 36  # bytes, of which Cyrillic takes two a letter
_BLENDED = 3  # bytes, which all but choose the word; n-grams for the rest would double the time
_WARMER = 0.36  # a critic makes text plainer, as cooling does, so its words are drawn warmer


class LstmLanes:
    count = 1

    def __init__(self, sampler: Sampler, memory: list[Tensor], job: Job, known: Set[str]) -> None:
        """`known` has the corpus's words, or none if they are not on record."""
        request = job.request
        self._sampler, self._memory, self._ended = sampler, memory, [False]
        self._known, self._seeded, self._critic = known, set(words_in(request.seed)), job.critic
        self._temperature = request.temperature_used * (1 + _WARMER * min(1, request.steering))
        self._blended = _BLENDED * (request.generator is Generator.BLEND)
        self._noise = np.random.default_rng(job.random.getrandbits(64))

    def extend(self, parents: Sequence[int]) -> list[Token | None]:
        noise = torch.from_numpy(self._noise.random((_LONGEST_WORD, len(parents)), np.float32))
        with archive.running():
            self._memory, written = self._sampler.words(
                self._memory, list(parents), self._temperature, noise, self._blended
            )
        drawn = list(map(bytes, written))
        pairs = zip(parents, drawn, strict=True)
        tokens = [ENDING if self._ended[parent] else self._token(word) for parent, word in pairs]
        self._ended = [word.endswith(BOUNDARY) for word in drawn]
        return tokens

    def _token(self, drawn: bytes) -> Token | None:
        """None if it is unfinished, or not allowed."""
        if not (drawn[-1:].isspace() or drawn.endswith(BOUNDARY)):
            return None
        text = drawn[:-1].decode()
        if len(names := Unit.WORD.tokenise(text)) != 1:
            return None
        if not (unknown := set(words_in(text)) - self._known):
            return recall(names[0], self._critic)
        return read(names[0], self._critic) if unknown <= self._seeded or not self._known else None
