"""A corpus: the messages to learn from, as one compact run of bytes."""

import hashlib
from dataclasses import dataclass

from engine.models.records import Layout, Origin
from engine.text.stream import BOUNDARY


@dataclass(frozen=True)
class Corpus:
    data: bytes
    """UTF-8, with a `BOUNDARY` after each message."""
    layout: Layout
    origin: Origin

    @property
    def stream(self) -> bytes:
        """What an LSTM reads. A raw text has no end to learn."""
        return self.data.replace(BOUNDARY, b"") if self.layout is Layout.RAW else self.data


def digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:24]
