"""Steering: growing a message along many paths at once, and keeping those that the critic likes.

It is sequential Monte Carlo. At each step every path draws a few next words from the generator, the
critic weighs them, and a fixed number of different paths survive, chosen at random by weight.
Weights are kept as logarithms.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from operator import itemgetter
from random import Random
from typing import NamedTuple, Protocol

from engine.models.copies import RUN, CopyIndex
from engine.text.endings import unpaired
from engine.text.tokens import END, Unit
from engine.writing.critic.network import Critic
from engine.writing.critic.vocabulary import CLASSES, Seen

_CONTEXT = 16  # tokens of the given text that are read
_PLAIN_WORDS = range(len(CLASSES), len(CLASSES) + 100)  # the commonest, which may well repeat
_WORD_AGAIN, _PAIR_AGAIN, _UNPAIRED = 1.5, 3.0, 6.0  # what each takes off a path's weight
_ENOUGH = 3  # endings of about the right length
_EAGERNESS = 1.5  # how much likelier to survive a full stop is, at about the right length
_CHANCE = 0.5  # how much luck counts in the final choice
Tokens = tuple[str, ...]


class Lanes(Protocol):
    """A generator's state in many lanes, which go on a word at a time."""

    count: int
    """How many there are at first."""

    def extend(self, parents: Sequence[int]) -> tuple[list[str], list[float]]:
        """Replace the lanes: the nth new one is lane `parents[n]` and one more word.

        Returns those words as tokens: `END` where a message ends, and nothing for one to drop.
        With each comes its merit, which is added to its weight, for sounding like the voice.
        """


@dataclass(frozen=True)
class Tuning:
    """What suits a generator, and its time."""

    strength: float  # the power to which the critic's odds are raised, at a polish of 1
    paths: int  # that survive each step
    draws: int  # of next words at each step, among all paths
    long: int  # words, past which its sentences tend to derail
    rare: float  # added to the score of a name or a rare word, which the critic undervalues


@dataclass(frozen=True)
class Aim:
    words: int  # about so many are wanted. Left alone, the critic would take the first way out
    tuning: Tuning

    def miss(self, words: int) -> float:
        """How far a length is from the one wanted. From -1 to 1 is about right."""
        return (words - self.words) / (1 + 0.12 * self.words)


class _Path(NamedTuple):
    weight: float
    lane: int
    row: int  # in the critic's memory
    tokens: Tokens
    words: Tokens  # the same, folded
    open_marks: int


class _Step(NamedTuple):
    """A path, and a word that it may go on with."""

    weight: float
    path: _Path
    lane: int
    token: str
    seen: Seen


class Search:
    def __init__(
        self,
        lanes: Lanes,
        critic: Critic,
        before: str,
        aim: Aim,
        random: Random,
        copies: Sequence[CopyIndex],
    ) -> None:
        """`before` is what the message begins with."""
        self._lanes, self._critic, self._aim = lanes, critic, aim
        self._random, self._copies = random, copies
        given = tuple(Unit.WORD.tokenise(before.strip())[-_CONTEXT:])
        folded = tuple(critic.vocabulary.see(token).folded for token in given)
        self._given, self._memory = len(given), critic.begin(given)
        self._paths = [_Path(0, n, 0, given, folded, unpaired(before)) for n in range(lanes.count)]

    def run(self) -> list[Tokens]:
        """Ways to end the message, the chosen one first."""
        aim, good = self._aim, 0
        endings: list[tuple[float, Tokens]] = []
        for written in range(2 * aim.words + 10):
            steps, miss = self._draw(), aim.miss(written)
            for step in steps:
                if step.token == END and written:
                    rank = step.weight - miss * miss + _CHANCE * self._luck()
                    endings.append((rank, step.path.tokens[self._given :]))
                    good += miss > -1 and not step.path.open_marks
            steps = [step for step in steps if step.token != END]
            if not steps or (written >= aim.words and good >= _ENOUGH):
                break
            self._take(self._survivors(steps, may_stop=aim.miss(written + 1) > -1))
        return [tokens for _, tokens in sorted(endings, reverse=True)]

    def _draw(self) -> list[_Step]:
        """Each different next word of each path. Draws that agree pool their weight."""
        paths, see = self._paths, self._critic.vocabulary.see
        each = max(1, self._aim.tuning.draws // len(paths))
        tokens, merits = self._lanes.extend([path.lane for path in paths for _ in range(each)])
        drawn, rows, seen = [], [], []
        for first, path in zip(range(0, len(tokens), each), paths, strict=True):
            own = tokens[first : first + each]
            for token in dict.fromkeys(filter(None, own)):
                lane = first + own.index(token)
                weight = path.weight + math.log(own.count(token) / each) + merits[lane]
                drawn.append((weight, path, lane, token))
                rows.append(path.row)
                seen.append(see(token))
        scores = self._critic.score(self._memory, rows, seen, self._aim.tuning.rare)
        strength = self._aim.tuning.strength if paths[0].tokens else 0
        return [
            _Step(weight + strength * score - cost, path, lane, token, word)
            for (weight, path, lane, token), word, score in zip(drawn, seen, scores, strict=True)
            if (cost := _flaws(path, word)) < math.inf
        ]

    def _survivors(self, steps: Sequence[_Step], may_stop: bool) -> list[_Step]:
        """Priority sampling: the lucky few of the light steps carry the weight of the rest."""
        # A message's first word is taken as drawn, or all replies would open alike.
        count = self._aim.tuning.paths if steps[0].path.tokens else 1
        favours = [_EAGERNESS * (may_stop and step.seen.stops) for step in steps]
        ranks = [s.weight + favour + self._luck() for s, favour in zip(steps, favours, strict=True)]
        ranked = sorted(zip(ranks, favours, steps, strict=True), key=itemgetter(0), reverse=True)
        floor = ranked[count][0] if len(ranked) > count else -math.inf
        kept = [_Step(max(s.weight, floor - favour), *s[1:]) for _, favour, s in ranked[:count]]
        for index in self._copies if len(kept[0].path.tokens) + 1 >= RUN else ():
            copied = index.are_runs([(*s.path.tokens[1 - RUN :], s.token) for s in kept])
            kept = [step for step, is_copy in zip(kept, copied, strict=True) if not is_copy] or kept
        return kept

    def _take(self, steps: Sequence[_Step]) -> None:
        """Weights are made to sum to 1, so that endings of different lengths can be compared."""
        top = max(step.weight for step in steps)
        total = top + math.log(sum(math.exp(step.weight - top) for step in steps))
        rows, seen = [step.path.row for step in steps], [step.seen for step in steps]
        self._memory = self._critic.read(self._memory, rows, seen)
        self._paths = [
            _Path(
                weight - total,
                lane,
                row,
                (*path.tokens, token),
                (*path.words, seen.folded),
                max(0, path.open_marks + seen.opens),
            )
            for row, (weight, path, lane, token, seen) in enumerate(steps)
        ]

    def _luck(self) -> float:
        return -math.log(1e-300 - math.log(1 - self._random.random()))


def _flaws(path: _Path, seen: Seen) -> float:
    """The cost of what the critic is blind to, or even likes: open quotes, and repeats."""
    words, opened = path.words, path.open_marks + seen.opens
    cost = _UNPAIRED * (opened > 0 if seen.word == 0 else not 0 <= opened <= 1)
    if seen.folded not in words:
        return cost
    cost += _WORD_AGAIN * (seen.word not in _PLAIN_WORDS)
    if words[-1] != seen.folded and (words[-1], seen.folded) not in pairwise(words):
        return cost
    words += (seen.folded,)
    stutters = any(words[-n:] == words[-2 * n : -n] for n in range(1, len(words) // 2 + 1))
    return math.inf if stutters else cost + _PAIR_AGAIN
