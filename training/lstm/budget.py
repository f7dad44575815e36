"""How long an LSTM may train, and how far it has come."""

import math
from dataclasses import dataclass
from typing import NamedTuple

from training.corpus import Corpus

_DEMO_MINUTES = 0.3
_SLOWEST = 20  # times as slow as that machine


@dataclass(frozen=True)
class Budget:
    minutes: float
    by_clock: bool
    """If not, it is the work that a quick two-core machine does in that time. So a slow or busy
    machine makes as good a network, unless it would all but never finish."""

    @property
    def most_seconds(self) -> float:
        return 60 * self.minutes * (1 if self.by_clock else _SLOWEST)


class Point(NamedTuple):
    seconds: float
    training: float
    validation: float


def default_budget(corpus: Corpus) -> Budget:
    """A minute's work for each 500 KB, from 1 to 5."""
    minutes = min(5, math.ceil(len(corpus.data) / 500_000))
    return Budget(_DEMO_MINUTES if corpus.origin.built_in else minutes, by_clock=False)
