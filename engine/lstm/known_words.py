"""The words of an LSTM's corpus. Left to itself, it also invents some and recalls the base's."""

from collections.abc import Iterable
from itertools import islice
from unicodedata import category

from engine.markov.chain import Chain
from engine.models import keys
from engine.models.records import Model, Version
from engine.stores import Store
from engine.text.tokens import Unit
from engine.text.words import words_of

_MOST = 120_000  # tokens


def save(store: Store, version: Version, commonest_first: Iterable[str]) -> None:
    words = set(words_of(islice(commonest_first, _MOST)))
    store.put_blob(version.key(keys.WORDS), " ".join(sorted(words)).encode())


def load(store: Store, model: Model) -> frozenset[str]:
    """Format 1 has no list, so there they are the chain's; and none, without one of that text.

    Format 2 broke words at their vowel marks, and such a list is no better than none.
    """
    chain, network = model.markov, model.lstm
    assert network
    words = store.get_blob(network.version.key(keys.WORDS)).decode(errors="replace").split()
    if words and not any(category(word[0]) in ("Mc", "Mn") for word in words):
        return frozenset(words)
    if chain and chain.unit is Unit.WORD and chain.origin.text == network.origin.text:
        return frozenset(words_of(token for token, _ in Chain(store, chain).vocabulary(_MOST)))
    return frozenset()
