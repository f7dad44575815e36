"""The terms in which a platform's files are described, for the general readers to follow."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cached_property

from training.corpus.formats.entries import Entry
from training.corpus.formats.reading import Genre, People


@dataclass(frozen=True)
class Schema:
    """The entries of a table or of JSON."""

    name: str
    genre: Genre
    marks: tuple[str, ...]
    """Each is enough to tell it: fields of its entries, and after `../` of what holds them."""
    texts: tuple[str, ...]
    """The fields that each give a message. Of `a|b`, the first that is filled."""
    speaker: tuple[str, ...] = ()
    """The first of these fields that is filled is the name, and the rest are other names."""
    account: tuple[str, ...] = ()
    """Likewise, the id that stays when the name changes."""
    skips: Callable[[Entry], object] = lambda _: False
    """Whether an entry is a bot's, the system's, or someone else's words passed on."""
    is_public: Callable[[Entry], bool] = lambda _: True
    notices: str = ""
    """A pattern for whole texts that the platform wrote."""
    decode: Callable[[str], str] = str
    """Applies to names too."""
    unmark: Callable[[str, People], str] = lambda text, _: text
    arrange: Callable[[Iterable[Entry]], Iterable[Entry]] = iter
    """For what depends on other entries, such as replies and edits."""
    remark: str = ""

    @property
    def text_fields(self) -> set[str]:
        return {name for alternatives in self.texts for name in alternatives.split("|")}


@dataclass(frozen=True)
class Log:
    """The lines of a chat that was saved as text."""

    name: str
    pattern: str
    """Matches a line that begins a message or a notice. A message has a `speaker`, maybe an `id`,
    and then its text."""
    has_notices: bool = False
    """Whether most of its entries may be such things as joins and parts."""
    wraps: bool = True
    """Whether other lines belong to the entry above them."""
    is_heading: bool = False
    """Whether it is any short line with a time, which only the lines below show to be a name."""
    unmark: Callable[[str], str] = str
    opening: str = ""
    """What the file begins with."""
    remark: str = ""

    @cached_property
    def entry(self) -> re.Pattern[str]:
        return re.compile(self.pattern)


@dataclass(frozen=True)
class Folder:
    """An export of many files, as patterns for paths from its top."""

    platform: str
    messages: str
    beside: str = ""
    """A file that must be there too."""
    people: tuple[str, Callable[[bytes], People]] | None = None
    """The list of users, and its reader."""
    attached: bytes = b""
    """Where only the files that the messages name are the export's."""


@dataclass(frozen=True)
class Unread:
    """A file that holds no messages, or holds them in a form that is not read."""

    sign: str
    what: str
    """Completes "It is", and says what to bring instead."""
    is_page: bool = False
