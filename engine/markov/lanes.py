"""A chain, or a mix of chains, in many lanes for the search."""

from collections.abc import Sequence

from engine.markov.mixing import Mix
from engine.markov.walk import Walker
from engine.text.tokens import Context
from engine.writing.judging import Job
from engine.writing.tokens import Token, recall

# In a small chat most contexts have one successor, which leads on into what was said only once.
# So in one draw of every few, a private model looks only at the last word.
_WAY_OUT = 5


class ChainLanes:
    def __init__(self, walker: Walker | Mix, job: Job, contexts: Sequence[Context]) -> None:
        self._walker, self._job, self.count = walker, job, len(contexts)
        # Most lanes die, so a lane's context is put together only once it is a parent.
        self._before, self._last = [c[:-1] for c in contexts], [c[-1] for c in contexts]

    def extend(self, parents: Sequence[int]) -> list[Token]:
        order, critic = self._walker.order, self._job.critic
        contexts = {n: (*self._before[n], self._last[n])[-order:] for n in set(parents)}
        self._before = [contexts[lane] for lane in parents]
        if self._job.discretion:
            some = slice(_WAY_OUT - 1, None, _WAY_OUT)
            self._before[some] = [context[-1:] for context in self._before[some]]
        self._last = self._walker.step(self._before)
        return [recall(name, critic) for name in self._last]
