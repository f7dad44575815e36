"""What every reader is given, and what it gives back."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from enum import StrEnum
from typing import TextIO

from engine.models.records import Layout, Record

Opener = Callable[[], TextIO]
"""Opens the document's text afresh, so that a reader can look before it reads."""


class Split(StrEnum):
    LINES = "lines"
    PARAGRAPHS = "paragraphs"


class ReadOptions(Record):
    raw: bool = False
    field: str | None = None
    where: tuple[str, ...] = ()
    split: Split | None = None
    encoding: str | None = None


@dataclass(frozen=True)
class Reading:
    format: str
    layout: Layout
    messages: Iterable[str]
    """An empty one stands for an entry that was skipped."""


class Unreadable(Exception):  # noqa: N818 (reads as a statement about the document)
    """Completes a sentence that begins with the document's name."""


class NoText(Unreadable):
    """The document is sound, but has nothing to learn from. A folder may hold such files."""
