"""A few message endings from the corpus. The LSTM reads one before each seed.

In training a message always follows another, so with nothing before it the network could not
tell a first letter from the middle of a word.
"""

import re

from engine.models import keys
from engine.models.records import Version
from engine.stores import Store

_COUNT, _BYTES, _SEARCHED = 64, 16, 10_000
_ENDINGS = [re.compile(ending) for ending in (rb"\xff", rb"\n\r?\n|[.!?]\s", rb"\s")]


def save(store: Store, version: Version, stream: bytes) -> None:
    """Raw text has no boundaries, so it takes the next best kind of ending that it has."""
    starts = range(_BYTES, len(stream), len(stream) // _COUNT + 1)
    for ending in _ENDINGS:
        found = (ending.search(stream, start, start + _SEARCHED) for start in starts)
        if texts := [stream[end.end() - _BYTES : end.end()] for end in found if end]:
            pairs = [cell for number, text in enumerate(texts) for cell in (b"%02d" % number, text)]
            store.put(version.key(keys.WARM_UPS), pairs)
            return


def load(store: Store, version: Version) -> list[bytes]:
    return [text for _, text in sorted(store.read(version.key(keys.WARM_UPS)).items())] or [b""]
