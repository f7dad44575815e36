"""The row format: what follows a context, as `23 was 13 had 12 and`, most frequent first."""

from collections.abc import Sequence
from functools import lru_cache
from itertools import accumulate, groupby
from typing import TypeVar

from engine.errors import DamageError

_Number = TypeVar("_Number", int, float)
_SHARED_UP_TO = 16  # tokens


class Bands:
    """A row's counts. Tokens with the same count form a band, and a long row has few bands.

    Sampling picks a band and then any token in it, so a new temperature costs one power a band.
    """

    __slots__ = ("branches", "counts", "latest", "spans")

    def __init__(self, counts: Sequence[str]) -> None:
        self.branches = len(counts) > 1
        self.counts: list[int] = []
        self.spans: list[tuple[int, int]] = []  # each band's first token, and how many it has
        self.latest: tuple[float, list[float]] = -1, []  # the last temperature, and its thresholds
        start = 0
        for count, run in groupby(counts):
            if not count.isdecimal() or count[0] == "0":
                raise DamageError("a row has lost a count")
            self.counts.append(int(count))
            self.spans.append((start, size := len(list(run))))
            start += size

    def thresholds(self, temperature: float) -> list[float]:
        """The cumulative probability at the end of each band, for a temperature above 0."""
        top, power = self.counts[0], 1 / temperature
        pairs = zip(self.counts, self.spans, strict=True)
        sums = list(accumulate(size * (count / top) ** power for count, (_, size) in pairs))
        thresholds = [total / sums[-1] for total in sums]
        self.latest = temperature, thresholds
        return thresholds

    def per_token(self, per_band: Sequence[_Number]) -> list[_Number]:
        pairs = zip(per_band, self.spans, strict=True)
        return [value for value, (_, size) in pairs for _ in range(size)]


_shared_bands = lru_cache(maxsize=8192)(Bands)  # most rows are short, and their counts repeat


class Row:
    __slots__ = ("bands", "tokens")

    def __init__(self, stored: bytes) -> None:
        cells = decoded(stored).split(" ")
        if len(cells) % 2:
            raise DamageError("a row has lost a token")
        self.tokens, counts = cells[1::2], cells[::2]
        self.bands = _shared_bands(tuple(counts)) if len(counts) <= _SHARED_UP_TO else Bands(counts)

    def items(self) -> list[tuple[str, int]]:
        """Each token with its count."""
        return list(zip(self.tokens, self.bands.per_token(self.bands.counts), strict=True))

    def probabilities(self, temperature: float) -> list[float]:
        """Each token's chance of being drawn."""
        if temperature == 0:
            return [1.0] + [0.0] * (len(self.tokens) - 1)
        ends = self.bands.thresholds(temperature)
        shares = zip([0.0, *ends], ends, self.bands.spans, strict=False)
        return self.bands.per_token([(high - low) / size for low, high, (_, size) in shares])


def decoded(stored: bytes) -> str:
    try:
        return stored.decode()
    except UnicodeDecodeError:
        raise DamageError("a row is not text") from None
