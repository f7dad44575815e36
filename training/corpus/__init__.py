"""A corpus: the messages to learn from, as one compact run of bytes."""

import hashlib
from array import array
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field

from engine.models.records import Layout, Origin
from engine.text.stream import BOUNDARY


@dataclass(frozen=True)
class Corpus:
    data: bytes
    """UTF-8, with a `BOUNDARY` after each message."""
    layout: Layout
    origin: Origin
    speakers: tuple[str, ...] = ()
    """Their names, in order of first appearance."""
    said_by: "array[int]" = field(default_factory=lambda: array("i"))
    """For each message, an index into `speakers`, or -1. Empty when there are no speakers."""
    files: tuple[int, ...] = ()
    """The number of each file's first message."""
    other_names: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    """Of those speakers whom the files also call otherwise."""

    @property
    def stream(self) -> bytes:
        """What an LSTM reads. A raw text has no end to learn."""
        return self.data.replace(BOUNDARY, b"") if self.layout is Layout.RAW else self.data

    def messages(self) -> Iterator[tuple[str | None, str]]:
        """Each message's speaker, if it has one, and its text."""
        names = (self.speakers[number] if number >= 0 else None for number in self.said_by)
        start = 0
        while (end := self.data.find(BOUNDARY, start)) >= 0:
            yield next(names, None), self.data[start:end].decode()
            start = end + len(BOUNDARY)


def digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:24]
