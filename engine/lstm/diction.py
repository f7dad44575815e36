"""Which words an LSTM may use while it is steered, and which suit the voice."""

from collections.abc import Callable
from functools import partial

from engine.cache import Cache, Cached
from engine.lstm import known_words
from engine.lstm.habits import Habits
from engine.models.records import Model
from engine.models.voices import Voice
from engine.stores import Store
from engine.text.words import words_in

_HABIT = 2.0  # the power of a word's odds; the critic pulls every speaker the other way


class Diction(Cached):
    def __init__(self, store: Store, model: Model, cache: Cache) -> None:
        self._store, self._version, self._cache = store, model.parts["lstm"].version, cache
        self._words = known_words.load(store, model)

    @property
    def size(self) -> int:
        return 100 * len(self._words)

    def allows(self, word: str) -> bool:
        return word in self._words or not self._words

    def merits(self, voice: Voice, seed: str) -> Callable[[str], float | None]:
        """What a word is worth in that voice, or none if neither the corpus nor the seed has it."""
        seeded, total = set(words_in(seed)), sum(share.weight for share in voice.shares)
        habits = [
            (self._habits(s.speaker.key), s.weight / total) for s in voice.shares if s.speaker
        ]

        def merit(word: str) -> float | None:
            if not (self.allows(word) or word in seeded):
                return None
            return _HABIT * sum(weight * own.log_odds(word) for own, weight in habits)

        return merit

    def _habits(self, speaker: str) -> Habits:
        load = partial(Habits, self._store, self._version, speaker)
        return self._cache.get((self._version.nonce, "habits", speaker), load)
