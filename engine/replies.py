"""What the engine answers."""

from dataclasses import dataclass
from typing import Any

from engine.errors import PrattleError
from engine.models.records import Record
from engine.models.voices import Voice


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

    error: str = ""
    for_host: str = ""  # the error's cure, where only the host can apply it

    voice: str = ""
    models: tuple[str, ...] = ()  # that the voice draws on
    speaker: str = ""  # the voice, as a script would label it

    text: str = ""
    topic: str = ""  # the stretch of the text that `about` or `in_reply_to` put there
    opening: str = ""  # the speaker's own sentence, if it begins with one that fits a message
    note: str = ""

    distribution: Distribution | None = None
    overview: Overview | None = None
    taught: Taught | None = None
    steps: tuple[str, ...] = ()

    @classmethod
    def about(cls, voice: Voice, **fields: Any) -> "Reply":
        models = tuple(model.name for model in voice.models)
        return cls(voice=voice.name, models=models, speaker=voice.title, **fields)

    @classmethod
    def failing(cls, error: PrattleError) -> "Reply":
        return cls(error=error.cause, for_host=error.for_host)

    @property
    def model(self) -> str:
        return "+".join(self.models)

    def checked(self) -> "Reply":
        if self.error:
            raise PrattleError(self.error, self.for_host)
        return self
