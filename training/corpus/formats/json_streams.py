"""JSON and JSON Lines, parsed as a stream: no more than one entry is ever built."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import islice
from typing import Any, TextIO

import ijson

from training.corpus.errors import Unreadable
from training.corpus.formats.reading import File
from training.corpus.options import plain

_ASSIGNMENT = r"\s*(?:window\.YTD|Grailbird)\.[\w.]+\s*="  # Twitter wraps its JSON in a script
START = re.compile(rf'{_ASSIGNMENT}|\s*(\[\s*)?\{{\s*"[^"\n]*"\s*:|\s*\[\s*"')
_SURROGATES = re.compile(r"(\\\\|\\ud[89ab]\w\w\\ud[c-f]\w\w)|\\ud[89a-f]\w\w", re.IGNORECASE)
Path = list[str | None]
"""From the root: the key of each object, and none for each list."""


def begins_well(file: File) -> bool:
    try:
        return bool(list(islice(values(file), 200)))
    except Unreadable:
        return False


def objects(file: File, depth: int, shared: str = "") -> Iterator[dict[str, Any]]:
    """Those at a depth. Each begins with the `shared` field of the object that holds their list."""
    level, key, given = 0, "", dict[str, Any]()
    building: list[Any] = []  # an object at the depth, and what is open inside it
    innermost: Any = None
    with _events(file) as events:
        for event, value in events:
            if event == "map_key":
                key = value.strip().casefold()
                continue
            opens = False
            if value is None and event != "null":
                if event[0] == "e":  # the end of an object or a list
                    level -= 1
                    done = building.pop() if building else None
                    innermost = building[-1] if building else None
                    if done and not building:
                        yield done
                    continue
                level, opens, value = level + 1, True, {} if event == "start_map" else []
            if type(innermost) is dict:
                innermost[key] = value
            elif building:
                innermost.append(value)
            elif shared and level == depth - 2 and (opens or key == shared):
                given = {} if opens else {shared: value}
            if opens and (building or (level == depth and event == "start_map")):
                innermost = value if building else dict(given)
                building.append(innermost)


def values(file: File) -> Iterator[tuple[Path, Any]]:
    """Each scalar with its path, and none for each object and list. The path changes in place."""
    path: Path = []
    with _events(file) as events:
        for event, value in events:
            if event == "map_key":
                path[-1] = plain(value)
            elif event in ("end_map", "end_array"):
                path.pop()
            else:
                yield path, value
                if event in ("start_map", "start_array"):
                    path.append(None)


@contextmanager
def _events(file: File) -> Iterator[Iterator[tuple[str, Any]]]:
    text = file.open()
    if assignment := re.match(_ASSIGNMENT, file.head[:200]):
        text.read(assignment.end())
    try:
        yield ijson.basic_parse(_Utf8(text), multiple_values=True, allow_comments=True)
    except ijson.JSONError as error:
        cause = error.args[0]
        cause = cause.decode(errors="replace") if isinstance(cause, bytes) else str(cause)
        raise Unreadable(f"is not valid JSON ({cause.splitlines()[0].rstrip('.')}).") from None


class _Utf8:
    """Text as the bytes that the parser wants, without the halves of emoji that were cut in two."""

    def __init__(self, text: TextIO) -> None:
        self._text = text

    def read(self, size: int) -> bytes:
        block = self._text.read(size)
        while "\\" in block[-12:] and (more := self._text.read(256)):  # never end inside a pair
            block += more
        if "\\ud" in block or "\\uD" in block:
            block = _SURROGATES.sub(lambda found: found[1] or "", block)
        return block.encode()
