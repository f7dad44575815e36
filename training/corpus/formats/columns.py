"""Which column, or field, holds the text and which the speaker: by name, or by what it holds."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from itertools import pairwise
from statistics import mean

from training.corpus.errors import NoText, Unreadable
from training.corpus.formats.entries import Entry
from training.corpus.options import plain

Columns = Mapping[str, Sequence[str]]
"""The first values of each, as far as they are words."""
SAMPLE = 200  # entries
MISSING = frozenset(("NA", "N/A", "#N/A", "NaN", "nan", "NULL", "null", "\\N"))
USUAL_NAMES = ("text", "content", "contents", "message", "body", "quote")
SPEECH = re.compile(r"(\w+_)?(line|dialog(ue)?|sentence|speech|utterance|word|lyric|text)s?")
"""Names that the text may have, but that a number may have too."""
PEOPLE = ("speaker", "author", "sender", "from", "user", "character")
_NAMES = ("name", "display_name", "displayname", "username", "screen_name", "nickname", "nick")
SPEAKERS = (
    *(
        field
        for person in PEOPLE
        for field in (
            person,
            *(f"{person}{gap}{name}" for gap in (".", "_", " ", "") for name in _NAMES),
        )
    ),
    *("who", "by", *reversed(_NAMES)),
)
_OF_A_PERSON = re.compile(r"speak|char(?!s)|actor|player|person|role|sender|author")
_NOT_TEXT = re.compile(
    r"(.*[_ ])?(id|date|time|timestamp|at|type|name|e-?mail|phone|address|url|link|path|token)"
)
_NOT_A_SPEAKER = re.compile(
    r"type|kind|label|class|categ|genre|topic|tag|sentiment|emotion|lang|source|status|country"
    r"|city|gender|day|month|receiver|recipient|listener|^to$|title|locat|season|episode|scene"
)


def of(entries: Iterable[Entry]) -> dict[str, list[str]]:
    columns = defaultdict(list)
    for entry in entries:
        for name, value in entry.items():
            if name and isinstance(value, str) and is_wordy(value):
                columns[name].append(value)
    return columns


def text_column(wanted: str | None, present: Collection[str], columns: Columns) -> str:
    """The wanted one, else one with a usual name, else the only one that reads as text."""
    for name in [plain(wanted)] if wanted else USUAL_NAMES:
        if name in present:
            return name
    possible = [name for name in columns if may_hold_messages(name)]
    prose = [name for name in possible if reads_as_text(columns[name])]
    named = [name for name in prose or possible if SPEECH.fullmatch(name)]
    for likely in (possible if len(columns) == 1 else [], _barest(prose, columns), named):
        if len(likely) == 1 and not wanted:
            return likely[0]
    if not columns:
        raise NoText("has no field that holds text.")
    if wanted:
        problem = f"has no field {wanted}"
    else:
        problem = "has text in several fields" if prose else "seems to hold names or settings"
    likeliest = sorted(columns, key=lambda name: name not in prose)
    raise Unreadable(f"{problem}. Choose with --field: {', '.join(likeliest[:20])}.")


def _barest(names: list[str], columns: Columns) -> list[str]:
    """Of several versions of one text, the shortest that has kept its stops: what was said."""
    words = {name: set(re.findall(r"\w{3,}", " ".join(columns[name]).lower())) for name in names}
    size = {name: mean(map(len, columns[name])) for name in names}
    if len(names) > 1:
        fullest = max(names, key=size.__getitem__)
        for name in names:
            shared = len(words[name] & words[fullest])
            if shared < 0.8 * len(words[name]) or size[name] < size[fullest] / 5:
                return names
    stopped = [name for name in names if re.search(r"[.!?]", "".join(columns[name]))]
    return sorted(stopped or names, key=size.__getitem__)[:1]


def speaker_column(columns: Columns, entries: int) -> str | None:
    """One in which a few short values recur, and take turns as a title or a place does not."""

    def is_cast(name: str) -> bool:
        values = columns[name]
        is_few = 1 < len(set(values)) <= 0.6 * len(values) and 2 * len(values) > entries
        if not is_few or _NOT_A_SPEAKER.search(name) or 4 * sum(map(is_prose, values)) > entries:
            return False
        is_short = mean(map(len, values)) < 25 and not any(it[0].isdigit() for it in values[:5])
        return is_short and bool(_OF_A_PERSON.search(name) or _changes(values) > 0.3)

    return max(filter(is_cast, columns), key=lambda it: bool(_OF_A_PERSON.search(it)), default=None)


def may_hold_messages(name: str) -> bool:
    return name not in SPEAKERS and not _NOT_TEXT.fullmatch(name)


def reads_as_text(values: Sequence[str]) -> bool:
    return 2 * sum(map(is_prose, values)) > len(values) and _changes(values) > 0.5


def _changes(values: Sequence[str]) -> float:
    """The share of the values that differ from the one before."""
    return sum(a != b for a, b in pairwise(values)) / max(1, len(values) - 1)


def is_wordy(value: str) -> bool:
    """Whether a value is more than a number, a date, a flag or an address."""
    if value in MISSING or plain(value) in ("true", "false"):
        return False
    is_address = re.fullmatch(r"\S+@\S+\.\w+|\w+://\S+", value.strip()[:500])
    return bool(re.search(r"[^\W\d_]{2}", value)) and not is_address


def is_prose(value: str) -> bool:
    """Whether a wordy value reads like a message, rather than a name or a title."""
    value = value.strip()
    is_phrase = value.count(" ") >= 2 and not value.istitle()
    is_unspaced = len(value) > 7 and value.upper() == value.lower()
    is_said = is_phrase or is_unspaced or value.endswith((*".!?…。！？",))
    return is_said and not value.startswith(("<", "&lt;"))
