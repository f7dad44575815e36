"""An entry is a row of a table or an object of JSON."""

from collections.abc import Iterable, Mapping
from typing import Any

Entry = Mapping[str, Any]
"""Values by field name, as `plain` spells it. A value may be an entry or a list."""


def find(entry: Entry, name: str) -> Any:
    """The value of a field. A nested one has a dotted name."""
    if name in entry or "." not in name:
        return entry.get(name)
    outer, _, inner = name.partition(".")
    return find(entry[outer], inner) if isinstance(entry.get(outer), dict) else None


def as_text(value: Any) -> str:
    """A list is a text in styled pieces, of which those that quote someone else are dropped."""
    if isinstance(value, str):
        return value
    if isinstance(value, list):
        return "".join(map(_piece, value))
    return "" if value is None or isinstance(value, dict) else str(value)


def _piece(piece: Any) -> str:
    if not isinstance(piece, dict):
        return as_text(piece)
    return "" if piece.get("type") == "blockquote" else as_text(piece.get("text"))


def first_text(entry: Entry, names: Iterable[str]) -> str:
    for name in names:
        if text := as_text(find(entry, name)):
            return text
    return ""
