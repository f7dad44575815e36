"""The influences on a search. Each scores the tokens that paths may go on with."""

import math
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from functools import reduce
from itertools import pairwise
from typing import Generic, TypeVar

from engine.models.copies import RUN, CopyIndex
from engine.text.endings import Balance, balance
from engine.writing.critic.network import Critic
from engine.writing.discretion import Discretion, Recent, after
from engine.writing.search import Step, Tokens
from engine.writing.tokens import ENDING, Token
from engine.writing.weights import Floats

_NEVER = -math.inf
_PLAIN_WORDS = 100  # the commonest, which may well repeat
_WORD_AGAIN, _PAIR_AGAIN, _UNPAIRED = -1.5, -3.0, -8.0
_RELEVANCE = 20.0  # for each unit of fit
_Memory = TypeVar("_Memory")


class Grammar:
    """How much likelier the critic finds a token after its path than anywhere."""

    def __init__(self, critic: Critic, given: Tokens, strength: float, unlisted: float) -> None:
        self._critic, self._strength, self._unlisted = critic, strength, unlisted
        self._memory = critic.begin([token.seen for token in given])

    def score(self, steps: Sequence[Step]) -> list[float]:
        if not (steps and steps[0].before):  # or all replies would open alike
            return [0] * len(steps)
        paths, seen = [step.path for step in steps], [step.token.seen for step in steps]
        scores = self._strength * self._critic.score(self._memory, paths, seen, self._unlisted)
        return list(scores.tolist())

    def take(self, steps: Sequence[Step]) -> None:
        paths, seen = [step.path for step in steps], [step.token.seen for step in steps]
        self._memory = self._critic.read(self._memory, paths, seen)


class _Remembering(ABC, Generic[_Memory]):
    """A term that judges a token by what it remembers of the path."""

    def __init__(self, memory: _Memory) -> None:
        self._memories = [memory]

    @abstractmethod
    def _score(self, memory: _Memory, token: Token) -> float: ...

    @abstractmethod
    def _after(self, memory: _Memory, token: Token) -> _Memory: ...

    def score(self, steps: Sequence[Step]) -> list[float]:
        memories, score = self._memories, self._score
        return [score(memories[path], token) for path, _, token, _ in steps]

    def take(self, steps: Sequence[Step]) -> None:
        self._memories = [self._after(self._memories[step.path], step.token) for step in steps]


class Voice(_Remembering[tuple[float, ...]]):
    """A critic would soon leave out what is peculiar to a speaker, or to one voice of a mix.

    So each voice has a prize, of which its words win the more, the higher their log odds.
    """

    def __init__(
        self, log_odds: Sequence[Mapping[str, float]], prizes: Sequence[float], pace: float = 1
    ) -> None:
        """At a lower `pace`, it takes more words to win a prize."""
        super().__init__(tuple(prizes))
        self._log_odds, self._pace = log_odds, pace
        self._words = frozenset[str]().union(*log_odds)

    def _score(self, prizes: tuple[float, ...], token: Token) -> float:
        if self._words.isdisjoint(token.words):
            return 0
        return sum(prizes) - sum(self._after(prizes, token))

    def _after(self, prizes: tuple[float, ...], token: Token) -> tuple[float, ...]:
        return tuple(
            prize * math.exp(-self._pace * sum(odds.get(word, 0) for word in token.words))
            for prize, odds in zip(prizes, self._log_odds, strict=True)
        )


class Repeats(_Remembering[tuple[str, ...]]):
    """A critic likes repeats. A word or a pair said again costs, and a stutter is forbidden."""

    def __init__(self, given: Tokens, critic: Critic | None) -> None:
        super().__init__(tuple(token.bare for token in given))
        first = critic.vocabulary.first_word if critic else 0
        self._plain = range(first, first + _PLAIN_WORDS * bool(critic))

    def _score(self, said: tuple[str, ...], token: Token) -> float:
        if token.bare not in said:
            return 0
        score = _WORD_AGAIN * (token.seen.word not in self._plain)
        if said[-1] != token.bare and (said[-1], token.bare) not in pairwise(said):
            return score
        said += (token.bare,)
        stutters = any(said[-n:] == said[-2 * n : -n] for n in range(1, len(said) // 2 + 1))
        return _NEVER if stutters else score + _PAIR_AGAIN

    def _after(self, said: tuple[str, ...], token: Token) -> tuple[str, ...]:
        return (*said, token.bare)


class Brackets(_Remembering[Balance]):
    """Quotes and brackets are closed, one at a time, and only when they are open."""

    def _score(self, before: Balance, token: Token) -> float:
        if token is ENDING:
            return _UNPAIRED * bool(before.waiting)
        if not token.has_marks:
            return 0
        now = balance(token.text, before)
        nested = len(now.waiting) > max(1, len(before.waiting))
        return _UNPAIRED * (nested or now.strays > before.strays)

    def _after(self, before: Balance, token: Token) -> Balance:
        return balance(token.text, before) if token.has_marks else before


class Room(_Remembering[int]):
    """A message ends within its length, rather than be cut off there."""

    def _score(self, room: int, token: Token) -> float:
        return 0 if len(token.text) <= room else _NEVER

    def _after(self, room: int, token: Token) -> int:
        return room - len(token.text)


class Privacy(_Remembering[Recent]):
    """What a private model's corpus said only once is forbidden."""

    def __init__(self, discretion: Discretion, given: Tokens) -> None:
        super().__init__(reduce(after, given, Recent()))
        self._allows = discretion.allows

    def _score(self, recent: Recent, token: Token) -> float:
        return 0 if self._allows(recent, token) else _NEVER

    def _after(self, recent: Recent, token: Token) -> Recent:
        return after(recent, token)


class Relevance:
    """In an answer, a path that ends is scored by how well its sentence fits the message."""

    def __init__(self, fit: Callable[[Sequence[str]], Floats]) -> None:
        self._fit = fit

    def score(self, steps: Sequence[Step]) -> list[float]:
        ending = [step for step in steps if step.token is ENDING]
        texts = ["".join(token.text for token in step.before).lstrip() for step in ending]
        fits = iter(self._fit(texts).tolist() if texts else ())
        return [_RELEVANCE * next(fits) if step.token is ENDING else 0 for step in steps]

    def take(self, steps: Sequence[Step]) -> None:
        pass


class Copies:
    """A path that has begun a long copy would only be thrown away at its end."""

    def __init__(self, index: CopyIndex, given: Tokens) -> None:
        self._index, self._hashes = index, [tuple(token.hash for token in given[1 - RUN :])]

    def score(self, steps: Sequence[Step]) -> list[float]:
        if len(self._hashes[0]) < RUN - 1:
            return [0] * len(steps)
        runs = [(*self._hashes[step.path], step.token.hash) for step in steps]
        return [_NEVER if copied else 0 for copied in self._index.are_runs(runs)]

    def take(self, steps: Sequence[Step]) -> None:
        self._hashes = [(*self._hashes[step.path], step.token.hash)[1 - RUN :] for step in steps]
