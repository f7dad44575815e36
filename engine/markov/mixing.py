"""A walk over several chains at once, which is how both speakers and mixes are spoken.

Each step picks, by weight, among the chains that know the context. Their sizes do not count, so a
small voice is not drowned by a large one.
"""

from bisect import bisect
from collections.abc import Sequence
from itertools import accumulate
from random import Random
from typing import NamedTuple

from engine.errors import DamageError
from engine.markov.chain import State
from engine.markov.walk import STEERED_VOTES, Walker
from engine.text.tokens import END, START, Context

_BACKED_OFF = 0.5  # of its weight is left to a chain, for each token of context that it lacks


class _Options(NamedTuple):
    thresholds: list[float]
    states: list[tuple[Walker, State]]


class Mix:
    def __init__(
        self, walkers: Sequence[tuple[Walker, float]], is_cold: bool, random: Random
    ) -> None:
        """Each walker comes with its weight. When it `is_cold`, the heaviest is always taken."""
        self._walkers, self._is_cold, self._uniform = walkers, is_cold, random.random
        self.order, self._unit = walkers[0][0].order, walkers[0][0].chain.unit
        self._options: dict[Context, _Options] = {}

    def walk(self, context: Context, room: int) -> tuple[str, bool]:
        """Text to the end of the message, or to past `room` characters; and whether it ended."""
        text = ""
        while len(text) <= room:
            (token,) = self.step([context], vote_power=1)
            if token == END:
                return text, True
            text += self._unit.spell([token]) if context == (START,) else self._unit.append([token])
            context = (*context, token)[-self.order :]
        return text, False

    def step(self, contexts: Sequence[Context], vote_power: float = STEERED_VOTES) -> list[str]:
        """A token to follow each context."""
        if new := [context for context in dict.fromkeys(contexts) if context not in self._options]:
            self._look_up(new)
        tokens = []
        for thresholds, states in map(self._options.__getitem__, contexts):
            walker, state = states[bisect(thresholds, self._uniform() * thresholds[-1])]
            tokens.append(state.row.tokens[walker.choose(state, vote_power)])
        return tokens

    def _look_up(self, contexts: Sequence[Context]) -> None:
        found: dict[Context, list[tuple[float, Walker, State]]] = {c: [] for c in contexts}
        for walker, weight in self._walkers:
            waiting, chain = list(contexts), walker.chain
            longest = min(max(map(len, contexts)), chain.order)
            for size in range(longest, 0, -1):
                states = chain.known([context[-size:] for context in waiting], self.order)
                for context, state in zip(waiting, states, strict=True):
                    if state:
                        found[context].append((weight, walker, state))
                waiting = [c for c, state in zip(waiting, states, strict=True) if not state]
                # A pruned table may lack a context only because its suffix says the same.
                weight *= 1 if size > chain.part.exact_order and not chain.speaker else _BACKED_OFF
        for context, options in found.items():
            if not options:
                raise DamageError("a row is missing")
            if self._is_cold:
                options = [max(options, key=lambda option: option[0])]
            thresholds = list(accumulate(weight for weight, *_ in options))
            self._options[context] = _Options(thresholds, [option[1:] for option in options])
