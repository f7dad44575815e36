"""The writer of each kind of part. Each is imported when it is first needed, and torch with it."""

from functools import cache
from pkgutil import resolve_name
from typing import Any

from engine.errors import DamageError
from engine.models import copies
from engine.models.records import Kind, Part
from engine.stores import Store
from engine.writing.writer import Writer

_WRITERS: dict[Kind, str] = {
    "markov": "engine.markov.writer:MarkovWriter",
    "lstm": "engine.lstm.writer:LstmWriter",
}


@cache
def writer_of(kind: Kind) -> type[Writer[Any, Any]]:
    found: type[Writer[Any, Any]] = resolve_name(_WRITERS[kind])
    return found


def verify(store: Store, part: Part, *, thorough: bool = False) -> None:
    """Refuse a part that is not whole."""
    try:
        copies.load(store, part.version).verify()
        writer_of(part.kind).verify(store, part, thorough)
    except DamageError as error:
        raise error.named(part.version.name) from None
