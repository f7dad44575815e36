"""What is asked of the engine: text, a quiz's line, or a look inside a chain."""

from contextlib import suppress
from enum import StrEnum
from typing import Annotated, Self

from pydantic import Field, model_validator

from engine.errors import PrattleError
from engine.models.records import MAX_ORDER, Access, Kind, Record

DEFAULT_LENGTH = 300
MAX_LENGTH = 1_000_000
MAX_SEED = 10_000
MAX_TEMPERATURE = 5
MAX_POLISH = 2
Text = Annotated[str, Field(max_length=MAX_SEED)]
Temperature = Annotated[float, Field(ge=0, le=MAX_TEMPERATURE)]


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


class Query(Record):
    """Anything that reads a model."""

    model: str | None = None
    voice: Text | None = None
    preferred: tuple[str, ...] = ()  # voices to fall back on, before the store's default
    server: int | None = None  # whose votes and models apply
    access: Access = Access.HOST
    blocked: tuple[str, ...] = ()
    hidden: tuple[str, ...] = ()  # voices

    @property
    def kind(self) -> Kind:
        """The part that it reads."""
        return "markov"


class Request(Query):
    """Text from a generator."""

    generator: Generator
    seed: Text = ""
    temperature: Temperature | None = None
    length: Annotated[int, Field(ge=1, le=MAX_LENGTH)] = DEFAULT_LENGTH
    min_length: Annotated[int, Field(ge=0, le=MAX_LENGTH)] = 0
    polish: Annotated[float, Field(ge=0, le=MAX_POLISH)] = 1
    fill: bool = False
    random_seed: int | None = None
    allow_copies: bool = False
    order: Annotated[int, Field(ge=1, le=MAX_ORDER)] | None = None
    about: Text = ""  # words that the reply must hold
    in_reply_to: Text = ""  # a message to answer
    like: Text = ""  # in its place: an earlier answer, to give another of that kind
    spent: tuple[str, ...] = ()  # the openings and topics of earlier answers

    @model_validator(mode="after")
    def _options_agree(self) -> Self:
        if self.seed and self.about:
            raise ValueError("Give a seed or an about word, not both.")
        if self.generator is not Generator.MARKOV and (self.order or self.about):
            raise ValueError("Only markov takes --order and --about.")
        if len(self.about.strip()) > self.length:
            raise ValueError("--length leaves no room for the about words.")
        if self.min_length > self.length:
            raise ValueError("--min-length cannot be more than --length.")
        return self

    @property
    def kind(self) -> Kind:
        return self.generator.kind

    @property
    def temperature_used(self) -> float:
        return self.generator.default_temperature if self.temperature is None else self.temperature

    @property
    def steering(self) -> float:
        """The polish in force. Temperature 0 is the likeliest text, and from 2 it is left wild."""
        temperature = self.temperature_used
        return self.polish * min(1, max(0, 2 - temperature)) if temperature else 0

    @property
    def repeats(self) -> bool:
        """Whether asking again must give the same text."""
        return self.random_seed is not None or self.temperature == 0


class Clue(Query):
    """A line by which a speaker can be told from others of the same model."""

    rivals: tuple[str, ...]  # voices
    names: tuple[str, ...] = ()  # that they all go by, besides the corpus's
    random_seed: int | None = None


class NextTokens(Query):
    """What follows a context."""

    context: Text
    temperature: Temperature = 1
    top: int | None = None


class Tables(Query):
    """An overview of the tables."""

    top: int


class VoteFactors(Query):
    """What the server's votes have taught: so many of the most liked steps, and of the least."""

    top: int


class StepsTaken(Query):
    """The transitions that a vote on a reply is about."""

    text: Text
    given: int  # characters at its start that the chain did not write


def length_for(min_length: int) -> int:
    """The length of a request that names none."""
    return min(MAX_LENGTH, min_length + DEFAULT_LENGTH)


def parse_temperature(text: str) -> float:
    return parse_number(text, "Temperature", MAX_TEMPERATURE)


def parse_polish(text: str) -> float:
    return parse_number(text, "Polish", MAX_POLISH)


def parse_number(text: str, name: str, most: float) -> float:
    """A decimal comma is fine."""
    with suppress(ValueError):
        if 0 <= (number := float(str(text).replace(",", "."))) <= most:
            return abs(number)
    raise PrattleError(f"{name} must be a number from 0 to {most}.")
