"""Telling copied text from new text, by fingerprints of the corpus made at training time.

The index holds every whole message, and every `STRIDE`th run of `RUN` words. So a copied run of
`RUN + STRIDE - 1` words is always caught, at a quarter of the memory.
"""

from collections.abc import Iterable
from itertools import pairwise
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

from engine.cache import Cached
from engine.errors import DamageError
from engine.models import keys
from engine.models.records import Version
from engine.stores import Store
from engine.text.tokens import Unit

RUN, STRIDE = 9, 4
_BASE = 0x9E3779B97F4A7C15  # odd, so it has an inverse modulo 2**64
_PIECE = 1 << 20
Hashes = NDArray[np.uint64]


def _hash_words(words: Iterable[str]) -> Hashes:
    return np.fromiter(map(crc32, map(str.encode, words)), np.uint64)


def _powers(base: int, count: int) -> Hashes:
    return np.full(count, base, np.uint64).cumprod()


_SHORT = _powers(_BASE, 256), _powers(pow(_BASE, -1, 1 << 64), 256)


def _fingerprints(hashes: Hashes, starts: NDArray[np.intp], stops: NDArray[np.intp]) -> Hashes:
    """The polynomial hash of each `hashes[start:stop]`, from one running sum."""
    size = len(hashes)
    up, down = _SHORT if size <= 256 else (_powers(int(p[0]), size) for p in _SHORT)
    sums = np.zeros(size + 1, np.uint64)
    np.cumsum(hashes * up[:size], out=sums[1:])
    return (sums[stops] - sums[starts]) * down[starts]


def save(store: Store, version: Version, vocabulary: Iterable[str], ids: NDArray[np.int32]) -> None:
    """Index a corpus given as word ids, with a 0 before and after each message."""
    word_hashes = _hash_words(vocabulary)
    edges = np.flatnonzero(ids == 0)
    cuts = np.unique([*np.searchsorted(edges, range(0, len(ids), _PIECE)), len(edges) - 1])
    found = []
    for first, last in pairwise(cuts.tolist()):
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


class CopyIndex(Cached):
    def __init__(self, stored: bytes) -> None:
        if not stored or len(stored) % 8:
            raise DamageError("its fingerprints are missing")
        self._index = np.frombuffer(stored, "<u8")

    @property
    def size(self) -> int:
        return self._index.nbytes

    def count(self, message: str, given: int = 0) -> int:
        """How many of a message's runs are copied, the whole message counting as one.

        Runs that lie inside its first `given` characters are not the generator's doing.
        """
        hashes = _hash_words(Unit.WORD.tokenise(message.strip()))
        if not len(hashes):
            return 0
        first = max(0, len(Unit.WORD.tokenise(message[:given].strip())) - RUN + 1) if given else 0
        starts = np.arange(first - 1, max(first, len(hashes) - RUN + 1))
        stops = starts + RUN
        starts[0], stops[0] = 0, len(hashes)
        wanted = _fingerprints(hashes, starts, stops)
        nearest = self._index.take(self._index.searchsorted(wanted), mode="clip")
        return int(np.count_nonzero(nearest == wanted))
