"""The random walk: each step draws a token in proportion to count ** (1 / temperature)."""

from bisect import bisect
from random import Random

from engine.markov.chain import Chain, State
from engine.markov.votes import SPAN, Leanings
from engine.tokens import END


class Walker:
    """Walks one chain with one request's settings."""

    def __init__(
        self, chain: Chain, order: int, temperature: float, random: Random, leanings: Leanings
    ) -> None:
        self.chain, self.order, self.temperature = chain, order, temperature
        self.random, self.leanings = random, leanings

    def walk(self, state: State, steps: int, tokens: list[str]) -> State | None:
        """Add up to `steps` tokens. Returns the state reached, or none at the end of a message."""
        # This loop is the hot path: the usual draw is written out in it, and names are local.
        temperature, uniform, plain = self.temperature, self.random.random, not self.leanings
        for _ in range(steps):
            if len(state.tokens) == 1 or not temperature:
                choice = 0
            else:
                if state.temperature != temperature:
                    state.temperature = temperature
                    state.thresholds = state.row.thresholds(temperature)
                while True:
                    band = state.bands[bisect(state.thresholds, uniform())]
                    choice = band[int(uniform() * len(band))]
                    if plain or self._accepts(state, choice):
                        break
            token = state.tokens[choice]
            if token == END:
                return None
            tokens.append(token)
            state = state.links[choice] or self.chain.follow(state, choice, self.order)
        return state

    def _accepts(self, state: State, choice: int) -> bool:
        """Rejection sampling, which applies the factors exactly without touching the shared row."""
        leaning = self.leanings.get(state.context[-SPAN[self.chain.unit] :])
        if leaning is None:
            return True
        factor = leaning.factors.get(state.tokens[choice], 1.0)
        return self.random.random() * leaning.ceiling < factor
