"""The random walk: each step draws a token in proportion to count ** (1 / temperature)."""

from bisect import bisect
from collections.abc import Sequence
from math import floor
from random import Random

from engine.markov.chain import Chain, State
from engine.markov.votes import SPAN, FactorsByContext
from engine.text.tokens import Context

STEERED_VOTES = 0.7  # steering narrows the choice too, and with full votes little would be left


class Walker:
    """Walks one chain with one request's settings."""

    def __init__(
        self,
        chain: Chain,
        order: int,
        temperature: float,
        random: Random,
        factors: FactorsByContext,
    ) -> None:
        self.chain, self.order, self._temperature = chain, order, temperature
        self._uniform, self._factors = random.random, factors

    def walk(self, context: Context, room: int) -> tuple[str, bool]:
        """Text to the end of the message, or to past `room` characters; and whether it ended."""
        state: State | None = self.chain.state(context, self.order)
        text, choose = "", self.choose
        while state is not None and len(text) <= room:
            choice = choose(state, 1)
            piece, state = state.links[choice] or self.chain.follow(state, choice, self.order)
            text += piece
        return text, state is None

    def step(self, contexts: Sequence[Context]) -> list[str]:
        """A token to follow each context, for the search."""
        chain, order = self.chain, self.order
        found = zip(contexts, chain.known(contexts, order), strict=True)
        states = [state or chain.state(context, order) for context, state in found]
        return [state.row.tokens[self.choose(state, STEERED_VOTES)] for state in states]

    def choose(self, state: State, vote_power: float) -> int:
        """Which of the state's tokens comes next. Votes count to the power `vote_power`."""
        bands, temperature, uniform = state.bands, self._temperature, self._uniform
        if not (temperature and bands.branches):
            return 0
        latest, thresholds = bands.latest
        if latest != temperature:
            thresholds = bands.thresholds(temperature)
        while True:
            first, size = bands.spans[bisect(thresholds, uniform())]
            choice = first + floor(uniform() * size)
            if not self._factors or self._accepts(state, choice, vote_power):
                return choice

    def _accepts(self, state: State, choice: int, vote_power: float) -> bool:
        """Rejection sampling, which applies the factors exactly without touching the shared row."""
        voted = self._factors.get(state.context[-SPAN[self.chain.unit] :])
        if voted is None:
            return True
        share: float = voted.acceptance(state.row.tokens[choice], len(state.links)) ** vote_power
        return self._uniform() < share
