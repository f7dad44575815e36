"""Stopping at a file of which much would be learned that nobody said."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from engine.models.records import Layout
from training.corpus.errors import Unreadable
from training.corpus.formats import labels, markup, stamps
from training.corpus.formats.reading import File, Reading, peek
from training.corpus.formats.typescripts import Typescript

_MESSAGES, _JUDGED = 1000, 100
_FEW = 20  # texts, below which only the plainest signs tell
_STAMPED = re.compile(
    rf"\u200e?(?:{stamps.ANY}(?!\w)|[\[(]?(?:{stamps.DATE_AND_TIME}"
    r"|\d{4}[./-]\d\d[./-]\d\d|\d\d?[./-]\d\d?[./-]\d\d(?:\d\d)?\b|1\d{9}(?:\d{3})?\b))"
)
_MARKUP = re.compile(r"</?[A-Za-z!?][^<>]*>$|<[A-Za-z!?].*(?:</[\w:-]+|/)>$|\\[a-z]+[{\[]")
_CELLS = re.compile(r"(?:[^\t]*\t){2}|.{0,200}?(?:[,;|][^\s\d].{0,200}?[,;|]\S|\d[,;|][^\s\d])")
_FIGURES = re.compile(r"[\W_]*\d[\W\d_]*$")
_FRAGMENT = re.compile(r"(?=.{1,24}$)(?:\S+ ){0,2}\S*[^\s.!?…。！？\"'”’»)]$")


def checked(reading: Reading, file: File, format_: str) -> Reading:
    first, messages = peek(reading.messages, _MESSAGES)
    texts = _some([text for _, text in first])
    unsigned = _some([text for speaker, text in first if not speaker])
    doubt = ""
    if format_ == "text" and reading.layout is Layout.SENTENCES:  # they hide how the lines begin
        doubt = _doubt(lines := _some(file.sample), lines, file, format_)
    doubt = doubt or _doubt(texts, unsigned, file, format_)
    if reading.layout is Layout.SENTENCES and _share(_FRAGMENT, unsigned, _FEW) > 0.6:
        doubt = doubt or "is mostly fragments, not sentences. Bring running text"
    if doubt:
        raise Unreadable(f"{doubt}, or add --format {format_} to learn it as it is.")
    return replace(reading, messages=messages)


def _doubt(texts: Sequence[str], unsigned: Sequence[str], file: File, format_: str) -> str:
    """The cause, and the first advice."""
    bring = "Bring only the words, as text, CSV or JSON"
    if _share(_STAMPED, texts, 4 if unsigned else _FEW) >= 0.5 and not stamps.are_verses(texts):
        return f"is mostly lines that begin with a timestamp, and no chat that is read. {bring}"
    if _share(_MARKUP, texts, 2 if unsigned else _FEW) > 0.5:
        return f"is mostly markup, but not HTML or MediaWiki XML. {bring}"
    if _share(markup.CODE, texts, _FEW) > 0.4:
        return f"is mostly code. {bring}"
    if _share(_FIGURES, texts, _FEW) > 0.6:
        return f"is mostly figures. {bring}"
    if _share(_CELLS, texts, _FEW) > 0.8 and format_ != "table":
        return "is mostly rows of cells. Save it as a .csv file"
    if names := _labels(unsigned):
        script = Typescript(file) if format_ == "text" else None
        is_script = script and script.has_labels and script.style is not labels.ALONE
        advice = "Add --format script if they are speakers" if is_script else bring
        return f"is full of labels, such as {names[0]} and {names[1]}, in no known layout. {advice}"
    return ""


def _labels(texts: Sequence[str]) -> list[str]:
    """The commonest, if many of the texts begin with one."""
    for style in labels.STYLES if len(texts) >= _FEW else ():
        found = filter(None, map(style.label.match, texts))
        cast = Counter(label["speaker"] for label in found if labels.is_plain(label))
        people = {name: n for name, n in cast.most_common(20) if n > 2 and labels.is_person(name)}
        if len(people) > 1 and sum(people.values()) > 0.25 * len(texts):
            return list(people)
    return []


def _some(texts: Sequence[str]) -> list[str]:
    filled = [text[:500] for text in texts if text]
    return filled[:: len(filled) // _JUDGED // 2 * 2 + 1]  # odd, since two kinds may alternate


def _share(pattern: re.Pattern[str], texts: Sequence[str], fewest: int) -> float:
    return sum(map(bool, map(pattern.match, texts))) / len(texts) if len(texts) >= fewest else 0
