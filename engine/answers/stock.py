"""A voice's stock of short sentences, from which its answers open."""

from collections.abc import Iterator, Mapping, Sequence

from engine.answers import encoder
from engine.cache import Cached
from engine.errors import DamageError
from engine.models import keys
from engine.models.records import MarkovPart, Speaker
from engine.stores import Store

ANYONE = "~all"  # the field of the model as a whole


def pairs(stocks: Mapping[str, Sequence[str]]) -> Iterator[list[bytes]]:
    """Only text is stored. Vectors would take far more room, and tie a model to one encoder."""
    return ([key.encode(), "\n".join(sentences).encode()] for key, sentences in stocks.items())


class Stock(Cached):
    def __init__(self, store: Store, part: MarkovPart, speaker: Speaker | None) -> None:
        stored = store.get(part.version.key(keys.SENTENCES), speaker.key if speaker else ANYONE)
        try:
            self.sentences = stored.decode().split("\n") if stored else []
        except UnicodeDecodeError:
            raise DamageError("its sentences are not text") from None
        self.known = frozenset(self.sentences)
        if self.sentences:
            self.vectors = encoder.load().encode(self.sentences)

    @property
    def size(self) -> int:
        return 2300 * len(self.sentences)
