"""What a line means, as vectors. `benchmarks/pretraining/encoder` trains the same in torch.

A line has one vector as a message and another as a reply. The product of a message's with a
reply's is how well the reply fits.
"""

import re
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple
from zlib import crc32

import numpy as np

from engine.text.folding import fold_text
from engine.text.words import WORD
from engine.writing.weights import Floats, unpack, words_in_file

WEIGHTS = Path(__file__).with_name("encoder.safetensors")
LONGEST = 24  # words; of a longer line, the end is read
UNLISTED = 256  # rows, which the words that are not listed share
_WORD_OR_STOP = re.compile(rf"{WORD.pattern}|[?!]")
_EVERYDAY = 3000  # rows
_BATCH = 500  # lines


def words_read(line: str) -> list[str]:
    """People leave apostrophes out."""
    return _WORD_OR_STOP.findall(fold_text(line).replace("'", ""))[-LONGEST:]


class Rows:
    """Each word's row. Row 0 stands before and after a line."""

    def __init__(self, words: Sequence[str]) -> None:
        self._rows = {word: row for row, word in enumerate(words, 1 + UNLISTED)}

    def of(self, line: str) -> list[int]:
        words = words_read(line) or [""]
        return [self._rows.get(word) or 1 + crc32(word[-2:].encode()) % UNLISTED for word in words]


class Vectors(NamedTuple):
    """A row for each line. Each vector has length 1."""

    meaning: Floats
    as_message: Floats
    as_reply: Floats
    as_opening: Floats  # its product with a reply's is how well that goes on from it
    words: Floats  # how many different ones it has
    rare: Floats  # how many of them are not everyday ones


class Encoder:
    def __init__(self, stored: bytes) -> None:
        words, self._weights = unpack(stored)
        self._rows = Rows(words)

    def understands(self, line: str) -> bool:
        """Whether it knows most of the words."""
        rows = self._rows.of(line.strip("?! "))
        return 2 * sum(row > UNLISTED for row in rows) >= len(rows)

    def encode(self, lines: Sequence[str]) -> Vectors:
        rows = list(map(self._rows.of, lines))
        batches = [self._encode(rows[at : at + _BATCH]) for at in range(0, len(rows), _BATCH)]
        return Vectors(*map(np.concatenate, zip(*batches, strict=True)))

    def _encode(self, rows: Sequence[Sequence[int]]) -> Vectors:
        w = self._weights
        sizes = np.array(list(map(len, rows)))
        flat = np.array([0, *(row for line in rows for row in (*line, 0))])
        at, starts = np.flatnonzero(flat), sizes.cumsum() - sizes
        words = w["words.weight"][flat]  # [words and gaps, width]
        windows = np.hstack([words[at - 1], words[at], words[at + 1]])
        phrases = (windows @ w["phrases.weight"].T + w["phrases.bias"]).clip(0)
        sums = np.add.reduceat(words[at], starts) / np.sqrt(sizes, dtype=np.float32)[:, None]
        pooled = np.hstack([sums, np.maximum.reduceat(phrases, starts)])  # [lines, ...]
        hidden = (pooled @ w["hidden.weight"].T + w["hidden.bias"]).clip(0)
        heads = np.hstack([sums, hidden]) @ w["heads.weight"].T + w["heads.bias"]
        heads = heads.reshape(len(rows), 4, -1).swapaxes(0, 1)
        meaning, as_message, as_reply, as_opening = heads / np.linalg.norm(heads, axis=2)[..., None]
        rare = [sum(not UNLISTED < row < _EVERYDAY for row in line) for line in rows]
        counts = np.array([[len(set(line)) for line in rows], rare], np.float32)
        return Vectors(meaning, as_message, as_reply, as_opening, *counts)


def commonest(count: int) -> set[str]:
    """Of the words of English talk, as it reads them."""
    return set(words_in_file(WEIGHTS).split(" ", count)[:count])


@cache
def load() -> Encoder:
    return Encoder(WEIGHTS.read_bytes())
