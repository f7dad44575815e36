"""The words of an LSTM's corpus. Left to itself, it also invents some and recalls the base's."""

from collections.abc import Iterable, Iterator
from itertools import islice

import numpy as np

from engine.lstm import weights
from engine.lstm.network import HISTORY
from engine.lstm.ngrams import Ngrams
from engine.models import keys
from engine.models.records import Version
from engine.stores import Store
from engine.text.stream import BOUNDARY
from engine.text.tokens import Unit
from engine.text.words import words_in

_MOST, _LONGEST = 60_000, 24


def save(store: Store, version: Version, commonest_first: Iterable[str]) -> None:
    spelled = (Unit.WORD.spell([token]) for token in islice(commonest_first, 2 * _MOST))
    words = dict.fromkeys(word for token in spelled for word in words_in(token))
    store.put_blob(version.key(keys.WORDS), " ".join(islice(words, _MOST)).encode())


def load(store: Store, version: Version) -> frozenset[str]:
    if stored := store.get_blob(version.key(keys.WORDS)):
        return frozenset(stored.decode(errors="replace").split())
    spelled = _spelled_by(weights.load(store, version)[1])  # format 1 has no list
    return frozenset(word for token in spelled for word in words_in(token))


def _spelled_by(ngrams: Ngrams) -> Iterator[str]:
    """Every word of ASCII letters whose runs of bytes all stand in the blend's table."""
    contexts, starts = ngrams.keys.numpy(), ngrams.starts.numpy()
    successors = ngrams.successors.numpy().tobytes()
    growing = [b" ", b'"', BOUNDARY]
    for _ in range(_LONGEST):
        wanted = [int.from_bytes(b"\1" + text[-HISTORY:]) for text in growing]
        places = contexts.searchsorted(wanted).clip(max=len(contexts) - 1)
        longer = []
        for at in np.flatnonzero(contexts[places] == wanted):
            text = growing[at]
            for byte in successors[starts[places[at]] : starts[places[at] + 1]]:
                if (letter := bytes([byte])).isalpha() or letter == b"'":
                    longer.append(text + letter)
                elif byte < 0x80 or letter == BOUNDARY:
                    yield text[1:].decode()
        growing = longer[: 2 * _MOST]
