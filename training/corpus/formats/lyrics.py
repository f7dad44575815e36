"""Songs, a line a message, without the names of their sections or their timings."""

import re

from engine.models.records import Layout
from training.corpus.formats.reading import Reading, unsigned
from training.corpus.formats.text import Lines

_SECTION = (
    r"(?:pre-?|post-?)?(?:verse|chorus|bridge|intro|outro|hook|refrain|instrumental|interlude"
    r"|strophe|couplet|verso|estribillo|coro|refrão|куплет|припев)\b"
)
_SECTION_TAG = re.compile(
    rf"(?i)\[{_SECTION}[^\[\]]*\]$|\({_SECTION}[\d x]*\)$|{_SECTION}[\d x]*:$"
)
_TIMING = re.compile(r"[\[<]\d\d:\d\d[.:]\d{2,3}[\]>]")
_TIMED_LINE = re.compile(r"\[\d\d:\d\d\.\d{2,3}\]")


def read(lines: Lines) -> Reading | None:
    sample = list(filter(None, lines.sample[:500]))
    tags, timed = (sum(map(bool, map(it.match, sample))) for it in (_SECTION_TAG, _TIMED_LINE))
    if tags <= 0.02 * len(sample) and timed <= 0.5 * len(sample):
        return None
    return Reading("lyrics", Layout.LINES, unsigned(map(_sung, filter(None, lines))))


def _sung(line: str) -> str:
    line = _TIMING.sub("", line).strip()
    return "" if _SECTION_TAG.match(line) or re.fullmatch(r"\[[^\[\]]*\]", line) else line
