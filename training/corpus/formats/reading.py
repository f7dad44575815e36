"""What every reader is given, and what it gives back."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Set
from dataclasses import dataclass, field
from enum import Enum, auto
from functools import cached_property
from itertools import chain, islice, repeat
from typing import NamedTuple, TextIO, TypeVar

from engine.models.records import Layout
from training.corpus.cleaning import composed
from training.corpus.decoding import Text, decode
from training.corpus.options import ReadOptions

_HEAD, _SAMPLE = 1 << 16, 5000  # characters, and lines
_Item = TypeVar("_Item")
People = Mapping[str, tuple[str, ...]]
"""Each account's names, by its id."""


@dataclass(frozen=True)
class Export:
    """Many files, of which only some hold messages."""

    name: str
    platform: str
    messages: Set[str]  # paths
    others: Set[str]
    people: People


@dataclass(frozen=True)
class File:
    data: bytes
    options: ReadOptions
    suffix: str = ""
    export: Export | None = None  # that it is one file of
    wrapper: str = ""  # the format that it was taken out of
    remark: str = ""  # on what stayed behind there
    in_paragraphs: bool = False
    is_published: bool = False

    def inner(self, wrapper: str, content: str, remark: str = "") -> "File":
        """The text of a page or a document, with blank lines between its paragraphs."""
        options = self.options.but(encoding="utf-8")
        return File(content.encode(), options, wrapper=wrapper, remark=remark, in_paragraphs=True)

    @cached_property
    def text(self) -> Text:
        return decode(self.data, self.options.encoding, keep_colours=self.options.raw)

    def open(self) -> TextIO:
        """Afresh, so that a reader can look before it reads."""
        return self.text.open()

    def lines(self) -> Iterator[str]:
        return map(str.strip, self.open())

    @cached_property
    def head(self) -> str:
        return self.open().read(_HEAD)

    @cached_property
    def sample(self) -> list[str]:
        """The first lines, to judge it by."""
        return list(map(composed, islice(self.lines(), _SAMPLE)))


class Account(NamedTuple):
    """A speaker whom the file knows by more than a name."""

    id: str
    name: str
    other_names: tuple[str, ...] = ()


Label = str | Account
Message = tuple[Label, str]
"""A speaker, who may be empty, and a text."""
SKIPPED: Message = ("", "")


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
    afterword: Callable[[], str] = str
    """A remark that has to wait until every message is read. It may refuse the file."""


def unsigned(texts: Iterable[str]) -> Iterable[Message]:
    return zip(repeat(""), texts)


def peek(items: Iterable[_Item], count: int) -> tuple[list[_Item], Iterator[_Item]]:
    """The first of them, and then all of them."""
    first = list(islice(rest := iter(items), count))
    return first, chain(first, rest)
