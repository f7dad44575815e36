"""What is asked of the engine, and what it answers."""

from enum import StrEnum
from typing import Annotated

from pydantic import Field

from engine.errors import PrattleError
from engine.models.records import MAX_ORDER, Kind, Record

DEFAULT_LENGTH = 300
MAX_LENGTH = 1_000_000
MAX_SEED = 10_000
MAX_TEMPERATURE = 5


class Generator(StrEnum):
    MARKOV = "markov"
    LSTM = "lstm"
    BLEND = "blend"

    @property
    def kind(self) -> Kind:
        """The part of a model that it draws from."""
        return "markov" if self is Generator.MARKOV else "lstm"

    @property
    def default_temperature(self) -> float:
        """A chain can only write real words; a network needs cooling to do so."""
        return 1.0 if self is Generator.MARKOV else 0.7


class Request(Record):
    generator: Generator
    seed: Annotated[str, Field(max_length=MAX_SEED)] = ""
    model: str | None = None
    temperature: Annotated[float, Field(ge=0, le=MAX_TEMPERATURE)] | None = None
    length: Annotated[int, Field(ge=1, le=MAX_LENGTH)] = DEFAULT_LENGTH
    fill: bool = False
    random_seed: int | None = None
    allow_copies: bool = False
    order: Annotated[int, Field(ge=1, le=MAX_ORDER)] | None = None
    about: Annotated[str, Field(max_length=MAX_SEED)] = ""  # words that the reply must hold
    heard: Annotated[str, Field(max_length=MAX_SEED)] = ""  # a message to pick such a word from
    server: int | None = None  # whose votes apply
    preferred_model: str | None = None  # the server's default
    blocked: tuple[str, ...] = ()

    @property
    def heat(self) -> float:
        """The temperature in force."""
        return self.generator.default_temperature if self.temperature is None else self.temperature


class Reply(Record):
    """Generated text, or else an `error` that is fit to show."""

    text: str = ""
    model: str = ""
    topic: str = ""  # the stretch of the text that `about` or `heard` put there
    note: str = ""
    error: str = ""

    def checked(self) -> "Reply":
        if self.error:
            raise PrattleError(self.error)
        return self


def parse_temperature(text: str) -> float:
    """Read a typed temperature; a decimal comma is fine."""
    try:
        if 0 <= (temperature := float(text.replace(",", "."))) <= MAX_TEMPERATURE:
            return abs(temperature)
    except ValueError:
        pass
    raise PrattleError(f"Temperature must be a number from 0 to {MAX_TEMPERATURE}.")
