"""The words that each speaker is given to. A row in the network is too little to hold those."""

import json
import math
from collections import Counter
from collections.abc import Mapping

from engine.cache import Cached
from engine.errors import DamageError
from engine.models import keys
from engine.models.records import Version
from engine.stores import Store

_DOUBT = 1000  # words at the corpus's own rates, which are added to each speaker's
_KEPT = 2000  # of a speaker's commonest words
_OTHERS = ""  # stands for every word that is not listed


class Habits(Cached):
    def __init__(self, store: Store, version: Version, speaker: str) -> None:
        try:
            self._odds: dict[str, float] = json.loads(
                store.get(version.key(keys.HABITS), speaker) or ""
            )
        except ValueError:
            raise DamageError("a speaker's words are missing") from None

    @property
    def size(self) -> int:
        return 150 * len(self._odds)

    def log_odds(self, word: str) -> float:
        """How much likelier a word is from this speaker than from anyone."""
        return self._odds.get(word, self._odds[_OTHERS])


def save(
    store: Store, version: Version, said: Mapping[str, Counter[str]], everyone: Counter[str]
) -> None:
    total = everyone.total()

    def listed(own: Counter[str]) -> bytes:
        odds = {word: count * total / everyone[word] for word, count in own.most_common(_KEPT)}
        size = own.total() + _DOUBT
        logs = {
            w: round(math.log((x + _DOUBT) / size), 2) for w, x in (odds | {_OTHERS: 0}).items()
        }
        return json.dumps(logs, ensure_ascii=False).encode()

    key = version.key(keys.HABITS)
    store.put_all((key, [speaker.encode(), listed(own)]) for speaker, own in said.items())
