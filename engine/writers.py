"""The writer of each kind of part. Each is imported when it is first needed, and torch with it."""

from functools import cache
from pkgutil import resolve_name
from typing import Any

from engine.models.records import Kind
from engine.writing.writer import Writer

_WRITERS: dict[Kind, str] = {
    "markov": "engine.markov.writer:MarkovWriter",
    "lstm": "engine.lstm.writer:LstmWriter",
}


@cache
def writer_of(kind: Kind) -> type[Writer[Any, Any]]:
    found: type[Writer[Any, Any]] = resolve_name(_WRITERS[kind])
    return found
