"""Steering: growing a message along many paths at once, and keeping those that score best.

It is sequential Monte Carlo. At each step every path draws a few next words from the generator, the
terms score them, and a fixed number of different paths survive, chosen at random by weight.
Weights are kept as logarithms.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from random import Random
from typing import NamedTuple, Protocol

from engine.writing.tokens import ENDING, Token

_ENOUGH = 6  # endings of about the right length
_UNLIKELY = -8.0  # the weight below which an ending does not count as one of those
_HOPE = 5.0  # the weight that an ending seldom passes, so that a longer one would not be chosen
_EAGERNESS = 1.5  # how much likelier to survive a full stop is, at about the right length
_CHANCE = 0.3  # how much luck counts in the final choice
Tokens = tuple[Token, ...]


class Lanes(Protocol):
    """A generator, in as many states as there are draws. Each state is a lane."""

    count: int
    """How many there are at first."""

    def extend(self, parents: Sequence[int]) -> Sequence[Token | None]:
        """Replace the lanes: the nth new one is lane `parents[n]` and one more token.

        Returns those tokens, with none for a lane to drop.
        """


class Step(NamedTuple):
    """A token that a path may go on with."""

    path: int  # its place among those that survived last; at first they all count as 0
    before: Tokens  # the path's, the given ones included
    token: Token
    lane: int


class Term(Protocol):
    """One influence on a search. `terms.py` has them."""

    def score(self, steps: Sequence[Step]) -> Sequence[float]:
        """What each adds to its path's weight. Minus infinity forbids it."""

    def take(self, steps: Sequence[Step]) -> None:
        """These are now the paths. A term that keeps something for each brings that up to date."""


@dataclass(frozen=True)
class Aim:
    words: int  # about so many are wanted. Left alone, a critic would take the first way out
    paths: int  # that survive each step
    draws: int  # of next words at each step, among all paths
    may_add_nothing: bool

    def miss(self, words: int) -> float:
        """How far a length is from the one wanted. From -1 to 1 is about right."""
        return (words - self.words) / (1 + 0.12 * self.words)


class _Path(NamedTuple):
    weight: float
    place: int
    tokens: Tokens
    lane: int


class Search:
    def __init__(
        self, lanes: Lanes, terms: Sequence[Term], given: Tokens, aim: Aim, random: Random
    ) -> None:
        self._lanes, self._terms, self._given = lanes, terms, len(given)
        self._aim, self._random = aim, random
        self._paths = [_Path(0, 0, given, lane) for lane in range(lanes.count)]

    def run(self) -> list[Tokens]:
        """Ways to end the message, the chosen one first."""
        aim, good = self._aim, 0
        endings: list[tuple[float, Tokens]] = []
        for written in range(2 * aim.words + 10):
            onward, miss = [], aim.miss(written)
            for weight, step in self._draw():
                if step.token is not ENDING:
                    onward.append((weight, step))
                elif written or aim.may_add_nothing:
                    rank = weight - miss * miss + _CHANCE * self._luck()
                    endings.append((rank, step.before[self._given :]))
                    good += miss > -1 and weight > _UNLIKELY
            later, best = (
                aim.miss(written + 1),
                max((rank for rank, _ in endings), default=-math.inf),
            )
            if not onward or (later > 0 and (good >= _ENOUGH or best > _HOPE - later * later)):
                break
            self._take(self._survivors(onward, may_stop=later > -1))
        return [tokens for _, tokens in sorted(endings, key=lambda ending: -ending[0])]

    def _draw(self) -> list[tuple[float, Step]]:
        """Each different next token of each path, with its weight. Draws that agree pool theirs."""
        each = max(1, self._aim.draws // len(self._paths))
        tokens = self._lanes.extend([path.lane for path in self._paths for _ in range(each)])
        names = [token and token.name for token in tokens]
        weights, steps = [], []
        for first, path in zip(range(0, len(tokens), each), self._paths, strict=True):
            own = names[first : first + each]
            for name in dict.fromkeys(own):
                if token := tokens[lane := first + own.index(name)]:
                    weights.append(path.weight + math.log(own.count(name) / each))
                    steps.append(Step(path.place, path.tokens, token, lane))
        totals = map(sum, zip(weights, *(term.score(steps) for term in self._terms), strict=True))
        return [(w, step) for w, step in zip(totals, steps, strict=True) if w > -math.inf]

    def _survivors(
        self, steps: Sequence[tuple[float, Step]], may_stop: bool
    ) -> list[tuple[float, Step]]:
        """Priority sampling: the lucky few of the light steps carry the weight of the rest."""
        # A message has one first word, or all replies would open alike.
        count = self._aim.paths if steps[0][1].before else 1
        favours = [_EAGERNESS * (may_stop and step.token.seen.stops) for _, step in steps]
        ranks = [w + favour + self._luck() for (w, _), favour in zip(steps, favours, strict=True)]
        order = sorted(range(len(steps)), key=ranks.__getitem__, reverse=True)
        floor = ranks[order[count]] if len(order) > count else -math.inf
        return [(max(steps[n][0], floor - favours[n]), steps[n][1]) for n in order[:count]]

    def _take(self, survivors: Sequence[tuple[float, Step]]) -> None:
        """Weights are made to sum to 1, so that endings of different lengths can be compared."""
        weights, steps = zip(*survivors, strict=True)
        top = max(weights)
        total = top + math.log(sum(math.exp(weight - top) for weight in weights))
        for term in self._terms:
            term.take(steps)
        self._paths = [
            _Path(weight - total, place, (*step.before, step.token), step.lane)
            for place, (weight, step) in enumerate(survivors)
        ]

    def _luck(self) -> float:
        return -math.log(1e-300 - math.log(1 - self._random.random()))
