"""The labels that say who speaks, in a script, a table or a subtitle."""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass

from training.corpus.formats import stamps

_INITIAL = r"[^\W_a-zß-ÿа-я]"
_WORD = rf"{_INITIAL}[\w'’&.-]{{0,24}}+"
_LINK = r"(?:/|,? (?:(?:of|the|and|de|van|von|&) ){0,2})"
NAME = rf"(?!\d+:){_WORD}(?:{_LINK}[#&]?{_WORD}){{0,4}}"
_TITLE = r"(?i:(?:mrs?|ms|dr|st|m|mme|mlle|prof|capt|col|gen|lt|sgt|rev)\. )?+"
_UPPER = "A-ZÀ-ÞА-Я"


def _name_of(word: str) -> str:
    """With no stop but a title's, so that a stop can end it."""
    return rf"[_*@]*(?P<speaker>{_TITLE}{word}(?:{_LINK}(?:{_TITLE}{word}|#?\d+)){{0,4}})[_*]*"


_PLAIN_NAME = _name_of(rf"[{_UPPER}](?:[^\W_]|['’-](?=\w))++")
_CAPITALS = _name_of(rf"(?:Ma?c)?[{_UPPER}](?:[{_UPPER}\d]|['’-](?=\w))++")
ASIDES = r"(?: *[(\[][^()\[\]]{0,200}[)\]]){0,3}"
LABEL = re.compile(rf"[_*]*(?P<speaker>{NAME})[_*]*{ASIDES} ?(?::+[_*]*(?:\s+|$)|：)")
_NOT_PEOPLE = re.compile(
    r"(?i)(\w+\.)?(trace|debug|info|notice|warn(ing)?|error|critical|fatal|note|tip|hint|todo|fact"
    r"|fix|feat|chore|docs|test|example|title|author|date|name|subject|description|ingredients"
    r"|method|and|yes|no|oh|ok(ay)?|well|thanks|lol|(?-i:[IVXLC]+)"
    r"|preface.*|introduction|contents|footnotes|errata|aside|within|reads|sings|dies|.+ song"
    r"|(chapter|part|book|step|rule|day|act|scene|air|song|verse|chorus|bridge|intro|outro)( \w+)?)"
)


@dataclass(frozen=True)
class Style:
    label: re.Pattern[str]
    share: float = 0.6
    """The least share of the places where a speech could begin that have a label."""
    is_loose: bool = False
    """Whether a line of speech may look the same, unless the name is in capitals."""


HEADED = Style(re.compile(rf"(?P<speaker>{_WORD}(?:,? +[\w'’&.-]+){{0,4}}){ASIDES}:$"), 0.8)
ALONE = Style(re.compile(rf"{_PLAIN_NAME}{ASIDES}(?: \^)?$"), is_loose=True)
STYLES = (
    HEADED,
    Style(LABEL),
    Style(re.compile(rf"(?P<speaker>{NAME})\s+{stamps.ELAPSED}$")),  # meetings
    ALONE,
    Style(
        re.compile(rf"{_PLAIN_NAME}(?:(?:, [^.]{{1,60}}(?=\.$))?\.[_*]*(?:\s+|$)|(?=[ -]*[(\[]))"),
        is_loose=True,
    ),
    Style(re.compile(rf"{_CAPITALS}(?:\s*\t\s*| +(?=[{_UPPER}\"“'(\[].*[a-zß-ÿа-я]))"), 0.7),
    Style(re.compile(rf"{_CAPITALS}(?: +- | *(?:--+|[–—])) *"), 0.7),
    Style(re.compile(r"(?P<speaker>[^\W\d][\w.-]{0,24}): "), 0.9),
    Style(re.compile(r"(?P<speaker>[^\W\d][\w. -]{0,24})\t"), 0.9),
)
STRAY = re.compile(rf"{_CAPITALS}(?: *(?:[:.–—]|--)[\s-]*| +(?=[{_UPPER}][^{_UPPER}]))")
"""One that is not in the style of the rest, which only a known name can vouch for."""


def cast_of(label: re.Pattern[str], lines: Iterable[str]) -> Counter[str]:
    """How many of the lines each name begins."""
    return Counter(found["speaker"] for found in map(label.match, lines) if found)


def is_plain(label: re.Match[str]) -> bool:
    """A word by itself may be a whole reply."""
    line = label.string
    return label.end() < len(line) or line.isupper() or line.endswith(":")


def is_person(name: str) -> bool:
    """Logs, notes and songs have labels too."""
    return not _NOT_PEOPLE.fullmatch(name)


def are_people(cast: Counter[str]) -> bool:
    return 2 * sum(count for name, count in cast.items() if is_person(name)) >= cast.total() > 0


def recurs(cast: Counter[str]) -> bool:
    """Whether most labels are those of someone who speaks again."""
    return 2 * sum(count for count in cast.values() if count > 1) >= cast.total() > 0
