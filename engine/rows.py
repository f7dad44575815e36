"""The row format: what follows a context, as `23 was 13 had 12 and`, most frequent first."""

from collections.abc import Sequence
from itertools import accumulate, groupby
from typing import TypeVar

_Number = TypeVar("_Number", int, float)


class Row:
    """A parsed row. Tokens with the same count form a band, and a long row has few bands.

    Sampling picks a band and then any token in it, so a new temperature costs one power a band.
    """

    __slots__ = ("bands", "counts", "tokens")

    def __init__(self, stored: bytes) -> None:
        cells = stored.decode().split(" ")
        self.tokens = cells[1::2]
        self.counts: list[int] = []  # one a band
        self.bands: list[range] = []
        start = 0
        for count, run in groupby(cells[::2]):
            self.counts.append(int(count))
            self.bands.append(range(start, start := start + len(list(run))))
        if start != len(self.tokens) or self.counts[-1] < 1:
            raise ValueError("not a row")

    def items(self) -> list[tuple[str, int]]:
        """Each token with its count."""
        return list(zip(self.tokens, self._per_token(self.counts), strict=True))

    def thresholds(self, temperature: float) -> list[float]:
        """The cumulative probability at the end of each band, for a temperature above 0."""
        top, power = self.counts[0], 1 / temperature
        weights = [
            len(b) * (c / top) ** power for c, b in zip(self.counts, self.bands, strict=True)
        ]
        sums = list(accumulate(weights))
        return [total / sums[-1] for total in sums]

    def probabilities(self, temperature: float) -> list[float]:
        """Each token's chance of being drawn."""
        if temperature == 0:
            return [1.0] + [0.0] * (len(self.tokens) - 1)
        ends = self.thresholds(temperature)
        shares = zip([0.0, *ends], ends, self.bands, strict=False)
        return self._per_token([(high - low) / len(band) for low, high, band in shares])

    def _per_token(self, per_band: Sequence[_Number]) -> list[_Number]:
        return [value for value, band in zip(per_band, self.bands, strict=True) for _ in band]
