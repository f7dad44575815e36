"""What the engine answers."""

from dataclasses import dataclass

from engine.errors import PrattleError
from engine.models.records import Record


@dataclass(frozen=True)
class Next:
    token: str
    count: int
    probability: float


@dataclass(frozen=True)
class Distribution:
    context: str
    """The suffix that was used; empty for the start of a message."""
    temperature: float
    total: int
    successors: int
    next: list[Next]
    note: str


@dataclass(frozen=True)
class TableSummary:
    order: int
    contexts: int
    commonest: list[tuple[str, int]]


@dataclass(frozen=True)
class Overview:
    tables: list[TableSummary]
    stationary: list[Next]
    transitions: list[list[float]]
    """Among the `stationary` tokens: the chance that the column's follows the row's."""
    note: str


@dataclass(frozen=True)
class Taught:
    adjusted: int  # transitions in all
    factors: list[tuple[str, float]]  # of some of them, highest first


class Reply(Record):
    """The fields that the query asked for, or else an `error` that is fit to show."""

    model: str = ""
    error: str = ""

    text: str = ""
    topic: str = ""  # the stretch of the text that `about` or `in_reply_to` put there
    note: str = ""

    distribution: Distribution | None = None
    overview: Overview | None = None
    taught: Taught | None = None
    steps: tuple[str, ...] = ()

    def checked(self) -> "Reply":
        if self.error:
            raise PrattleError(self.error)
        return self
