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
_WARMER = 0.3  # a critic makes text plainer, as cooling does, so its words are drawn warmer
_GOLDEN = (5**0.5 - 1) / 2  # any few of its multiples in a row are spread evenly, modulo 1


class LstmLanes:
    count = 1

    def __init__(self, sampler: Sampler, memory: list[Tensor], job: Job, known: Set[str]) -> None:
        """`known` has the corpus's words, or none if they are not on record."""
        request = job.request
        self._sampler, self._memory = sampler, memory
        self._rows = {0: 0}  # in the memory, of each lane that has not ended its message
        self._tokens: dict[bytes, Token | None] = {}
        self._known, self._seeded, self._critic = known, set(words_in(request.seed)), job.critic
        self._temperature = request.temperature_used * (1 + _WARMER * min(1, request.steering))
        self._blended = _BLENDED * (request.generator is Generator.BLEND)
        self._random = np.random.default_rng(job.random.getrandbits(64))

    def extend(self, parents: Sequence[int]) -> list[Token | None]:
        going = {lane: self._rows[it] for lane, it in enumerate(parents) if it in self._rows}
        drawn = dict(zip(going, self._draw(list(going.values())), strict=True))
        rows = enumerate(drawn.items())
        self._rows = {lane: row for row, (lane, word) in rows if not word.endswith(BOUNDARY)}
        self._tokens |= {
            word: self._token(word) for word in drawn.values() if word not in self._tokens
        }
        return [self._tokens[drawn[n]] if n in drawn else ENDING for n in range(len(parents))]

    def _draw(self, rows: list[int]) -> list[bytes]:
        """A word after each. Their first bytes are spread out, so that fewer draws will do."""
        if not rows:
            return []
        noise = self._random.random((_LONGEST_WORD, len(rows)), np.float32)
        noise[0] = (noise[0, 0] + _GOLDEN * np.arange(len(rows))) % 1
        with archive.running():
            self._memory, written = self._sampler.words(
                self._memory, rows, self._temperature, torch.from_numpy(noise), self._blended
            )
        return list(map(bytes, written))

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
