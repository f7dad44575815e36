"""What a private model may say: no word that few messages held, and no run that only one did."""

from bisect import bisect_left
from collections.abc import Iterable, Sequence, Set
from operator import mul

import numpy as np
from numpy.typing import NDArray

from engine.cache import Cached
from engine.errors import DamageError
from engine.models import keys
from engine.models.copies import token_hash
from engine.models.records import Version
from engine.stores import Store

LEAST_MESSAGES = 3  # that must hold a word
RUN = 6  # words
_POWERS = [pow(0x9E3779B97F4A7C15, power, 1 << 64) for power in range(1, RUN + 1)]
Hashes = NDArray[np.uint64]


def word_hashes(words: Iterable[str]) -> tuple[int, ...]:
    """Symbols do not count in a run."""
    return tuple(token_hash(word) for word in words if word[0].isalnum())


def fingerprints(hashes: Hashes, size: int) -> Hashes:
    """Of each run of so many words."""
    count = max(0, len(hashes) - size + 1)
    runs = np.zeros(count, np.uint64)
    for at, power in enumerate(_POWERS[:size]):
        runs += hashes[at : at + count] * np.uint64(power)
    return runs


class Guard(Cached):
    def __init__(self, common: Set[str], secrets: NDArray[np.uint32], span: int = RUN) -> None:
        """`common` has the bare tokens that enough messages held. `secrets` has the sorted
        fingerprints of the others, and of runs of `span` words: a run that is made wholly of those
        may have been said only once."""
        self.common, self._secrets, self._span = common, secrets.data, span

    @classmethod
    def of(cls, common: Set[str], rare: Iterable[str], runs: Hashes, span: int = RUN) -> "Guard":
        words = fingerprints(np.fromiter(map(token_hash, rare), np.uint64), 1)
        secrets = np.concatenate([(each >> 32).astype(np.uint32) for each in (words, runs)])
        secrets.sort()
        return cls(common, secrets, span)

    @classmethod
    def load(cls, store: Store, version: Version) -> "Guard | None":
        """None if the part was not trained as private."""
        common, secrets = (store.get_blob(version.key(key)) for key in (keys.COMMON, keys.SECRETS))
        if not (common or secrets):
            return None
        if not (common and secrets) or len(secrets) % 4:
            raise DamageError("its record of what was said once is missing")
        words = frozenset(common.decode(errors="replace").split("\n"))
        return cls(words, np.frombuffer(secrets, "<u4").astype(np.uint32))

    def save(self, store: Store, version: Version) -> None:
        """Each blob begins with an entry that means nothing, since an empty one is not stored."""
        store.put_blob(version.key(keys.COMMON), "\n".join(["~", *sorted(self.common)]).encode())
        secrets = np.asarray(self._secrets, "<u4").tobytes()
        store.put_blob(version.key(keys.SECRETS), bytes(4) + secrets)

    @property
    def size(self) -> int:
        return 100 * len(self.common) + self._secrets.nbytes

    def is_rare(self, bare: str) -> bool:
        """Whether some message held it, but too few."""
        return bare not in self.common and self._holds([token_hash(bare)])

    def was_said_once(self, run: Sequence[int]) -> bool:
        """Of the hashes of `RUN` words."""
        if self._span == RUN:
            return self._holds(run)
        return all(self._holds(run[at : at + self._span]) for at in range(RUN - self._span + 1))

    def _holds(self, hashes: Sequence[int]) -> bool:
        wanted = sum(map(mul, hashes, _POWERS)) >> 32 & 0xFFFFFFFF
        at = bisect_left(self._secrets, wanted)
        return at < len(self._secrets) and self._secrets[at] == wanted
