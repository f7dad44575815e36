"""A chain, or a mix of chains, in many lanes for the search."""

from collections.abc import Sequence

from engine.markov.mixing import Mix
from engine.markov.walk import Walker
from engine.models.voices import Voice
from engine.text.tokens import Context

# The critic would soon leave out the voice that is least like its own English. So a lane has merit
# each time that it uses a pair of words which only one voice has: less for each further such pair.
_HEARD, _AGAIN = 7.0, 0.35


class ChainLanes:
    def __init__(self, walker: Walker | Mix, voice: Voice, contexts: Sequence[Context]) -> None:
        self._walker, self.count = walker, len(contexts)
        # Most lanes die, so a lane's context is put together only once it is a parent.
        self._before, self._last = [c[:-1] for c in contexts], [c[-1] for c in contexts]
        heaviest = max(share.weight for share in voice.shares)
        on_offer = tuple(_HEARD * share.weight / heaviest for share in voice.shares)
        self._on_offer = [on_offer] * self.count if len(on_offer) > 1 else []

    def extend(self, parents: Sequence[int]) -> tuple[list[str], list[float]]:
        order = self._walker.order
        contexts = {n: (*self._before[n], self._last[n])[-order:] for n in set(parents)}
        self._before = [contexts[lane] for lane in parents]
        self._last = self._walker.step(self._before)
        if not self._on_offer:
            return self._last, [0] * len(parents)
        earned = {
            lane: self._earn(context, self._on_offer[lane]) for lane, context in contexts.items()
        }
        self._on_offer = [earned[lane][1] for lane in parents]
        return self._last, [earned[lane][0] for lane in parents]

    def _earn(self, context: Context, offer: tuple[float, ...]) -> tuple[float, tuple[float, ...]]:
        """A lane's merit for its last pair, and what each voice's next would earn."""
        assert isinstance(self._walker, Mix)
        if (voice := self._walker.owner(context)) is None:
            return 0, offer
        return offer[voice], (*offer[:voice], offer[voice] * _AGAIN, *offer[voice + 1 :])
