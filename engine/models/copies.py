"""Telling copied text from new text, by fingerprints of the corpus made at training time.

The index holds every whole message, and every `STRIDE`th run of `RUN` words. So a copied run of
`RUN + STRIDE - 1` words is always caught, at a quarter of the memory. A *long* copy is such a run,
or a whole message of `LONG_MESSAGE` words or more.
"""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

from engine.cache import Cached
from engine.errors import DamageError
from engine.models import keys
from engine.models.records import Version
from engine.stores import Store
from engine.text.tokens import Unit

RUN, STRIDE, LONG_MESSAGE = 9, 4, 8
_LENGTHS = np.arange(LONG_MESSAGE, RUN + STRIDE - 1)
_BASE = 0x9E3779B97F4A7C15  # odd, so it has an inverse modulo 2**64
_PIECE = 1 << 20
Hashes = NDArray[np.uint64]


def token_hash(token: str) -> int:
    return crc32(token.encode())


def _hash_words(words: Iterable[str]) -> Hashes:
    return np.fromiter(map(token_hash, words), np.uint64)


def _powers(base: int, count: int) -> Hashes:
    return np.full(count, base, np.uint64).cumprod()


_SHORT = _powers(_BASE, 256), _powers(pow(_BASE, -1, 1 << 64), 256)


def _fingerprints(hashes: Hashes, starts: NDArray[np.intp], stops: NDArray[np.intp]) -> Hashes:
    """The polynomial hash of each `hashes[start:stop]`, from one running sum."""
    size = len(hashes)
    up, down = _SHORT if size <= 256 else (_powers(int(p[0]), size) for p in _SHORT)
    sums = np.zeros(size + 1, np.uint64)
    np.add.accumulate(hashes * up[:size], out=sums[1:])
    return (sums[stops] - sums[starts]) * down[starts]


def save(store: Store, version: Version, vocabulary: Iterable[str], ids: NDArray[np.int32]) -> None:
    """Index a corpus given as word ids, with a 0 before and after each message."""
    word_hashes = _hash_words(vocabulary)
    edges = np.flatnonzero(ids == 0)
    cuts = {*edges.searchsorted(range(0, len(ids), _PIECE)).tolist(), len(edges) - 1}
    found = []
    for first, last in pairwise(sorted(cuts)):
        inner = edges[first : last + 1] - edges[first]
        piece = ids[edges[first] : edges[last] + 1]
        starts = np.arange(1, len(piece) - RUN, STRIDE)
        starts = starts[inner[np.searchsorted(inner, starts)] >= starts + RUN]
        spans = np.r_[starts, inner[:-1] + 1], np.r_[starts + RUN, inner[1:]]
        found.append(_fingerprints(word_hashes[piece], *spans))
    index = np.concatenate(found).astype("<u8")
    index.sort()
    store.put_blob(version.key(keys.COPIES), index.tobytes())


def load(store: Store, version: Version) -> "CopyIndex":
    return CopyIndex(store.get_blob(version.key(keys.COPIES)))


class Copying(NamedTuple):
    whole: bool  # the text is a message of the corpus
    safe: int | None  # if it holds a long copy: how many characters come before that is complete


class CopyIndex(Cached):
    def __init__(self, stored: bytes) -> None:
        if not stored or len(stored) % 8:
            raise DamageError("its fingerprints are missing")
        self._index = np.frombuffer(stored, "<u8")

    @property
    def size(self) -> int:
        return self._index.nbytes

    def verify(self) -> None:
        if (self._index[1:] < self._index[:-1]).any():
            raise DamageError("its fingerprints are out of order")

    def are_runs(self, runs: Sequence[Sequence[int]]) -> list[bool]:
        """For the hashes of each run of `RUN` tokens, whether `check` would find it."""
        hashes = np.array(runs, np.uint64).reshape(-1, RUN)
        found: list[bool] = self._holds(hashes @ _SHORT[0][:RUN] * _SHORT[1][:1]).tolist()
        return found

    def _holds(self, wanted: Hashes) -> NDArray[np.bool_]:
        nearest = self._index.take(self._index.searchsorted(wanted), mode="clip")
        return np.asarray(nearest == wanted)

    def check(self, message: str, given: int = 0) -> Copying:
        """What lies wholly inside the first `given` characters is not the generator's doing."""
        words = Unit.WORD.tokenise(message.strip())
        if not words:
            return Copying(whole=False, safe=None)
        typed = Unit.WORD.tokenise(message[:given].strip()) if given else []
        spans = _short_spans if len(words) <= 100 else _spans
        starts, stops = spans(len(words), len(typed) - (typed != words[: len(typed)]))
        flags = self._holds(_fingerprints(_hash_words(words), starts, stops)).tobytes()
        if (first := flags.find(1, 0, -1)) < 0:
            return Copying(bool(flags[-1]), None)
        indent = len(message) - len(message.lstrip())
        return Copying(bool(flags[-1]), indent + len(Unit.WORD.spell(words[: stops[first] - 1])))


def _spans(words: int, given: int) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
    """Those that could be a long copy, by where they end; and last, the whole."""
    stops = np.arange(given + 1, words + 1).repeat(len(_LENGTHS))
    starts = stops - np.resize(_LENGTHS, len(stops))
    return np.append(starts[starts >= 0], 0), np.append(stops[starts >= 0], words)


_short_spans = lru_cache(maxsize=1024)(_spans)
