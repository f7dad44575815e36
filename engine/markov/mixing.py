"""A walk over several chains at once, which is how both speakers and mixes are spoken.

Each step picks, by weight, among the chains that know the context. Their sizes do not count, so a
small voice is not drowned by a large one.
"""

from bisect import bisect
from collections import defaultdict
from collections.abc import Sequence
from itertools import accumulate
from random import Random
from typing import NamedTuple

from engine.errors import DamageError
from engine.markov.chain import State
from engine.markov.walk import STEERED_SWAY, Walker
from engine.text.tokens import END, START, Context

_BACKED_OFF = 0.5  # of its weight is left to a chain, for each token of context that it lacks


class Strand(NamedTuple):
    """One chain of a mix."""

    walker: Walker
    weight: float
    voice: int | None  # which of the mixed voices it is; none if a speaker only borrows from it


class _Options(NamedTuple):
    thresholds: list[float]
    states: list[tuple[Walker, State]]
    owner: int | None  # the one voice that knows more than its last token, if only one does


class Mix:
    def __init__(self, strands: Sequence[Strand], is_cold: bool, random: Random) -> None:
        """When it `is_cold`, the heaviest chain is always the one taken."""
        self._strands, self._is_cold, self._uniform = strands, is_cold, random.random
        self.order, self._unit = strands[0].walker.order, strands[0].walker.chain.unit
        self._options: dict[Context, _Options] = {}

    def walk(self, context: Context, room: int) -> tuple[str, bool]:
        """Text to the end of the message, or to past `room` characters; and whether it ended."""
        text = ""
        while len(text) <= room:
            (token,) = self.step([context], sway=1)
            if token == END:
                return text, True
            text += self._unit.spell([token]) if context == (START,) else self._unit.append([token])
            context = (*context, token)[-self.order :]
        return text, False

    def step(self, contexts: Sequence[Context], sway: float = STEERED_SWAY) -> list[str]:
        """A token to follow each context."""
        if new := [context for context in dict.fromkeys(contexts) if context not in self._options]:
            self._look_up(new)
        tokens = []
        for thresholds, states, _ in map(self._options.__getitem__, contexts):
            walker, state = states[bisect(thresholds, self._uniform() * thresholds[-1])]
            tokens.append(state.row.tokens[walker.choose(state, sway)])
        return tokens

    def owner(self, context: Context) -> int | None:
        """Of a context that has been stepped from: the voice that it is peculiar to, if any."""
        return self._options[context].owner

    def _look_up(self, contexts: Sequence[Context]) -> None:
        found: dict[Context, list[tuple[float, Walker, State]]] = {c: [] for c in contexts}
        owners: dict[Context, list[int]] = defaultdict(list)
        for walker, weight, voice in self._strands:
            waiting, chain = list(contexts), walker.chain
            for size in range(min(len(contexts[0]), chain.order), 0, -1):
                states = chain.known([context[-size:] for context in waiting], self.order)
                for context, state in zip(waiting, states, strict=True):
                    if state:
                        found[context].append((weight, walker, state))
                    if state and size > 1 and voice is not None:
                        owners[context].append(voice)
                waiting = [c for c, state in zip(waiting, states, strict=True) if not state]
                # A pruned table may lack a context only because its suffix says the same.
                weight *= 1 if size >= (chain.part.pruned_from or size + 1) else _BACKED_OFF
        for context, options in found.items():
            if not options:
                raise DamageError("a row is missing")
            if self._is_cold:
                options = [max(options, key=lambda option: option[0])]
            thresholds = list(accumulate(weight for weight, *_ in options))
            owner = owners[context][0] if len(owners[context]) == 1 else None
            self._options[context] = _Options(thresholds, [option[1:] for option in options], owner)
