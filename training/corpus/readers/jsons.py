"""JSON and JSON Lines, parsed as a stream: no more than one entry is ever built."""

from collections import Counter
from collections.abc import Iterator
from itertools import islice
from typing import Any, TextIO

import ijson

from engine.models.records import Layout
from training.corpus.readers import records
from training.corpus.readers.reading import Opener, Reading, ReadOptions, Unreadable
from training.corpus.readers.records import USUAL_NAMES, Entry, plain

MAX_DEPTH = 100
_SURVEY_VALUES = 20_000
_CLOSED = object()
_ONLY = "text"  # the field name for strings that have none

Path = list[str | None]
"""From the root: the key of each object, and none for each list."""


def read(open_text: Opener, options: ReadOptions) -> Reading:
    wanted = options.field and options.field.rpartition(".")[2]
    depth, field, listed = _survey(open_text, wanted)
    entries = _listed(open_text, depth, field) if listed else _entries(open_text, depth, field)
    messages = records.messages(entries, field, options.where)
    return Reading(f"JSON, field {field}", Layout.LINES, messages)


def _survey(open_text: Opener, wanted: str | None) -> tuple[int, str, bool]:
    """Where the messages are: their depth, their key, and whether they are a list of strings."""
    volume: Counter[tuple[int, str, bool]] = Counter()
    wordy: Counter[str] = Counter()
    names = (plain(wanted),) if wanted else USUAL_NAMES
    values = (found for found in _values(open_text) if isinstance(found[1], str))
    while not any(name in wordy for name in names):
        before = volume.total()
        for path, value in islice(values, _SURVEY_VALUES):
            name, listed = _name(path)
            volume[len(path), name, listed] += len(value) + 1
            wordy.update({name: len(value)} if records.is_wordy(value) else {})
        if volume.total() == before:
            break
    # An export may have a short `text` of its own beside the messages' `content`.
    usual = sorted(set(wordy) & set(names), key=lambda name: (-wordy[name], name))
    present = usual[:1] or [name for _, name, _ in volume]
    field = records.choose_field(wanted, present, [name for name, _ in wordy.most_common()])
    # Deeper fields of the same name repeat or decorate the message: quotes, embeds, entities.
    places = {place: size for place, size in volume.items() if place[1] == field}
    return min(place for place, size in places.items() if 4 * size >= max(places.values()))


def _name(path: Path) -> tuple[str, bool]:
    """The name of the value at a path, and whether it is an item of a list."""
    if path and path[-1] is not None:
        return path[-1], False
    return next((key for key in reversed(path) if key is not None), _ONLY), True


def _listed(open_text: Opener, depth: int, field: str) -> Iterator[Entry]:
    for path, value in _values(open_text):
        if len(path) == depth and isinstance(value, str) and _name(path) == (field, True):
            yield {field: value}


def _entries(open_text: Opener, depth: int, field: str) -> Iterator[Entry]:
    entry: dict[str, str] = {}
    for path, value in _values(open_text):
        if value is _CLOSED:
            if len(path) == depth - 1:
                if field in entry:
                    yield entry
                entry = {}
        elif len(path) >= depth and (key := path[depth - 1]) is not None:
            text = "" if value is None else str(value)
            if len(path) == depth:
                entry[key] = text
            elif None not in (inner := path[depth - 1 :]):
                entry[".".join(map(str, inner))] = text
            elif inner in ([field, None], [field, None, "text"]):  # in styled pieces, as Telegram's
                entry[field] = entry.get(field, "") + text


def _values(open_text: Opener) -> Iterator[tuple[Path, Any]]:
    """Each scalar with its path, and `_CLOSED` after each object. The path changes in place."""
    path: Path = []
    try:
        for event, value in ijson.basic_parse(
            _Utf8(open_text()), multiple_values=True, allow_comments=True
        ):
            if event == "map_key":
                path[-1] = value.strip().casefold()
            elif value is not None or event == "null":
                yield path, value
            elif event[0] == "s":
                path.append(None)
                if len(path) > MAX_DEPTH:
                    raise Unreadable(f"is nested more than {MAX_DEPTH} deep.")
            else:
                path.pop()
                if event == "end_map":
                    yield path, _CLOSED
    except ijson.JSONError as error:
        cause = error.args[0]
        cause = cause.decode(errors="replace") if isinstance(cause, bytes) else str(cause)
        raise Unreadable(f"is not valid JSON ({cause.splitlines()[0].rstrip('.')}).") from None


class _Utf8:
    """Text as the bytes that the parser wants."""

    def __init__(self, text: TextIO) -> None:
        self._text = text

    def read(self, size: int) -> bytes:
        return self._text.read(size).encode()
