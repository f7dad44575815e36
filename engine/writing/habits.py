"""The words that a voice is given to."""

import math
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Self

from engine.cache import Cached

_DOUBT = 1000  # words at everyone's rates, which are added to the voice's own
_KEPT = 2000  # of its commonest words
_CATCHWORDS, _PECULIAR = 8, 0.6  # how many, and the least log odds of one


@dataclass(frozen=True)
class Habits(Cached):
    log_odds: Mapping[str, float]
    """Of the words that are likelier from this voice than from anyone."""
    catchwords: Mapping[str, float]
    """The same, of the few that are both often said and peculiar."""
    share: float
    """Of its messages, that hold one of those, roughly."""

    @classmethod
    def counted(cls, own: Counter[str], everyone: Counter[str], messages: int) -> Self:
        total, size = everyone.total(), own.total() + _DOUBT
        shares = {word: n / max(n, everyone[word]) for word, n in own.most_common(_KEPT)}
        odds = {word: math.log((share * total + _DOUBT) / size) for word, share in shares.items()}
        return cls.of(odds, own, messages)

    @classmethod
    def of(cls, log_odds: Mapping[str, float], counts: Mapping[str, float], messages: int) -> Self:
        odds = {word: round(each, 2) for word, each in log_odds.items() if each > 0}
        peculiar = [word for word in odds if odds[word] >= _PECULIAR and counts[word] > 1]
        telling = sorted(peculiar, key=lambda word: -counts[word] * odds[word])[:_CATCHWORDS]
        uses = sum(counts[word] for word in telling) / max(1, messages)
        return cls(odds, {word: odds[word] for word in telling}, min(1, uses))

    @property
    def size(self) -> int:
        return 150 * len(self.log_odds)
