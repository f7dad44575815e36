"""A chain cannot go on from a word that it does not know, but it can from one like it."""

from collections.abc import Sequence

import numpy as np

from engine.cache import Cached
from engine.text.tokens import END
from engine.writing.critic.network import Critic
from engine.writing.tokens import recall

_LIKEST = 12


class StandIns(Cached):
    def __init__(self, critic: Critic, commonest: Sequence[str]) -> None:
        self._critic = critic
        self._tokens = [recall(name, critic) for name in commonest if name != END]
        self._tokens = [token for token in self._tokens if token.bare[:1].isalpha()]
        self._words = np.array([token.seen.word for token in self._tokens], np.intp)

    @property
    def size(self) -> int:
        return 400 * len(self._tokens)

    def of(self, unknown: str, *, opens: bool) -> list[str]:
        """The corpus's tokens with the same punctuation whose words the critic finds likest.

        One that `opens` a sentence may have any case.
        """
        seen = self._critic.vocabulary.see(unknown)
        if seen.stops or not any(map(str.isalnum, unknown)):
            return []
        ranked = np.argsort(-self._critic.likeness(seen.word, self._words), kind="stable")
        alike = [
            token.name
            for token in map(self._tokens.__getitem__, ranked)
            if token.seen.mark == seen.mark and token.seen.opening in (seen.opening, opens, 0)
        ]
        return alike[:_LIKEST]
