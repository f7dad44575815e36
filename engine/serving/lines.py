"""Where queries wait. Each kind of part has a thread, and on it a short line and a long one.

A long batch makes way for the short line between its passages, so the two share the thread.
"""

from typing import NamedTuple

from engine.models.records import Kind
from engine.requests import DEFAULT_LENGTH, Query, Request

MAX_WAITING = 512  # queries in one line
_BATCH: dict[Kind, int] = {"markov": 8, "lstm": 32}
_SHORT = DEFAULT_LENGTH + 150  # characters: those that may be written, and again those that must


class Line(NamedTuple):
    kind: Kind
    is_long: bool

    @property
    def name(self) -> str:
        return self.kind + "-long" * self.is_long

    @property
    def batch(self) -> int:
        return _BATCH[self.kind]


def lines_of(kind: Kind) -> tuple[Line, Line]:
    return Line(kind, is_long=False), Line(kind, is_long=True)


def line_for(query: Query) -> Line:
    cost = query.length + query.min_length if isinstance(query, Request) else 0
    return Line(query.kind, is_long=cost > _SHORT)
