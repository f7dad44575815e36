"""The random walk: each step draws a token in proportion to count ** (1 / temperature)."""

from bisect import bisect
from math import floor
from random import Random

from engine.markov.chain import Chain, State
from engine.markov.votes import SPAN, Leanings


class Walker:
    """Walks one chain with one request's settings."""

    def __init__(
        self, chain: Chain, order: int, temperature: float, random: Random, leanings: Leanings
    ) -> None:
        self.chain, self.order, self.temperature = chain, order, temperature
        self.random, self.leanings = random, leanings

    def walk(self, state: State | None, room: int) -> tuple[str, bool]:
        """Text to the end of the message, or to past `room` characters; and whether it ended."""
        temperature, uniform, plain = self.temperature, self.random.random, not self.leanings
        text = ""
        while state is not None and len(text) <= room:
            choice, bands = 0, state.bands
            if temperature and bands.branches:
                latest, thresholds = bands.latest
                if latest != temperature:
                    thresholds = bands.thresholds(temperature)
                while True:
                    first, size = bands.spans[bisect(thresholds, uniform())]
                    choice = first + floor(uniform() * size)
                    if plain or self._accepts(state, choice):
                        break
            piece, state = state.links[choice] or self.chain.follow(state, choice, self.order)
            text += piece
        return text, state is None

    def _accepts(self, state: State, choice: int) -> bool:
        """Rejection sampling, which applies the factors exactly without touching the shared row."""
        leaning = self.leanings.get(state.context[-SPAN[self.chain.unit] :])
        if leaning is None:
            return True
        return self.random.random() < leaning.acceptance(state.row.tokens[choice], len(state.links))
