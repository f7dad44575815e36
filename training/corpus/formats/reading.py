"""What every reader is given, and what it gives back."""

from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from enum import Enum, auto
from itertools import repeat
from typing import TextIO

from engine.models.records import Layout

Opener = Callable[[], TextIO]
"""Opens the document's text afresh, so that a reader can look before it reads."""
Message = tuple[str, str]
"""A speaker, who may be empty, and a text."""
SKIPPED: Message = ("", "")
SPEAKER = "speaker"  # the one field that every format has for --where


class Genre(Enum):
    WRITING = auto()  # or anything else that gives no sign of what it is
    SCRIPT = auto()  # with a sign of being published
    POSTS = auto()
    CHAT = auto()


@dataclass(frozen=True)
class Reading:
    format: str
    layout: Layout
    messages: Iterable[Message]
    """One with no text stands for an entry that was skipped."""
    genre: Genre = Genre.WRITING
    remark: str = ""
    has_fields: bool = False
    left_out: Counter[str] = field(default_factory=Counter)
    """What was withheld as private, by its name in the singular. Grows as messages are read."""


class Unreadable(Exception):  # noqa: N818 (reads as a statement about the document)
    """Completes a sentence that begins with the document's name."""


class NoText(Unreadable):
    """The document is sound, but has nothing to learn from. A folder may hold such files."""


def unsigned(texts: Iterable[str]) -> Iterable[Message]:
    return zip(repeat(""), texts)
