"""A chain in many lanes, for the search."""

from collections.abc import Sequence

from engine.markov.mixing import Mix
from engine.markov.walk import Walker
from engine.text.tokens import Context


class ChainLanes:
    def __init__(self, walker: Walker | Mix, contexts: Sequence[Context]) -> None:
        self._walker, self.count = walker, len(contexts)
        # Most lanes die, so a lane's context is put together only once it is a parent.
        self._before, self._last = [c[:-1] for c in contexts], [c[-1] for c in contexts]

    def extend(self, parents: Sequence[int]) -> list[str]:
        order = self._walker.order
        contexts = {n: (*self._before[n], self._last[n])[-order:] for n in set(parents)}
        self._before = [contexts[lane] for lane in parents]
        self._last = self._walker.step(self._before)
        return self._last
