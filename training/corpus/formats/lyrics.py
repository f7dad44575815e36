"""Songs, a line a message, without the names of their sections or their timings."""

import re

from engine.models.records import Layout
from training.corpus.formats.reading import File, Reading, unsigned

_SECTION = (
    r"(?:pre-?|post-?)?(?:verse|chorus|bridge|intro|outro|hook|refrain|instrumental|interlude"
    r"|strophe|couplet|verso|estribillo|coro|refrão|куплет|припев)\b"
)
_SECTION_TAG = re.compile(
    rf"(?i)\[{_SECTION}[^\[\]]*\]$|\({_SECTION}[\d x]*\)$|{_SECTION}[\d x]*:$"
)
_TIMING = re.compile(r"[\[<]\d\d:\d\d[.:]\d{2,3}[\]>]")
_TIMED_LINE = re.compile(r"\[\d\d:\d\d\.\d{2,3}\]")


def is_own(file: File) -> bool:
    sample = list(filter(None, file.sample[:500]))
    tags, timed = (sum(map(bool, map(it.match, sample))) for it in (_SECTION_TAG, _TIMED_LINE))
    return tags > 0.02 * len(sample) or timed > 0.5 * len(sample)


def read(file: File) -> Reading:
    return Reading("lyrics", Layout.LINES, unsigned(map(_sung, filter(None, file.lines()))))


def _sung(line: str) -> str:
    line = _TIMING.sub("", line).strip()
    return "" if _SECTION_TAG.match(line) or re.fullmatch(r"\[[^\[\]]*\]", line) else line
