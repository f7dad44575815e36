"""An entry is a row of a table or an object of JSON."""

import re
from collections.abc import Iterable, Mapping
from typing import Any

from training.corpus.formats import markup

_HIDDEN = re.compile("\0")
Entry = Mapping[str, Any]
"""Values by field name, as `plain` spells it. A value may be an entry or a list."""


def find(entry: Entry, name: str) -> Any:
    """The value of a field. A nested one has a dotted name."""
    if name in entry or "." not in name:
        return entry.get(name)
    outer, _, inner = name.partition(".")
    return find(value, inner) if isinstance(value := entry.get(outer), dict) else None


def as_text(value: Any) -> str:
    """A list is a text in styled pieces. Quotations and spoilers are dropped."""
    if isinstance(value, str):
        return value
    if isinstance(value, list):
        return markup.without_spoilers("".join(map(_piece, value)), _HIDDEN)
    return "" if value is None or isinstance(value, dict) else str(value)


def _piece(piece: Any) -> str:
    if not isinstance(piece, dict):
        return as_text(piece)
    if (kind := piece.get("type")) in ("blockquote", "spoiler"):
        return "\0" if kind == "spoiler" else ""
    return as_text(piece.get("text"))


def first_text(entry: Entry, names: Iterable[str]) -> str:
    for name in names:
        value = find(entry, name) if "." in name else entry.get(name)
        if value is not None and (text := value if isinstance(value, str) else as_text(value)):
            return text
    return ""


def texts_of(entry: Entry, names: Iterable[str]) -> tuple[str, ...]:
    return tuple(filter(None, (as_text(find(entry, name)) for name in names)))
