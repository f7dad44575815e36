"""What the catalog records about a model."""

import math
from enum import StrEnum
from typing import Annotated, Any, ClassVar, Literal, Self

from pydantic import BaseModel, ConfigDict, Field, model_validator

from engine.models import keys
from engine.text.tokens import Unit

FORMAT = 3
"""The version of everything stored under a model's keys."""

MAX_ORDER = 16
Kind = Literal["markov", "lstm"]
ServerLimit = tuple[int, ...] | Literal["all"]
Privacy = Literal["private", "public"]
KINDS: tuple[Kind, ...] = ("markov", "lstm")


class Layout(StrEnum):
    """What a corpus's messages are."""

    SENTENCES = "sentences"
    LINES = "lines"
    RAW = "raw"


class Record(BaseModel):
    """An immutable value that travels as JSON."""

    model_config = ConfigDict(frozen=True, defer_build=True)

    def but(self, **changes: object) -> Self:
        return self.model_copy(update=changes)


class Origin(Record):
    """What a part was trained on. Paths and URLs are private, so only their digest is kept."""

    names: tuple[str, ...]
    places: str  # a digest of where the text was, and which of it was chosen
    text: str  # a digest of the text
    stamp: str = ""  # set by `sync`: a digest of the files and options
    readers: int = 0  # which release's readers read it
    built_in: bool = False
    private: bool = False  # some of the text is, or may be, people's own talk
    without: tuple[str, ...] = ()  # a digest of each speaker who was left out

    def unfinished(self) -> "Origin":
        return self.but(stamp=self.stamp and "unfinished")


class Version(Record):
    """One set of keys, written once."""

    name: str
    number: int
    nonce: str  # tells apart equal numbers from before and after a store was emptied

    @property
    def prefix(self) -> str:
        return keys.version(self.name, self.number)

    def key(self, table: str) -> str:
        return self.prefix + table

    def order_key(self, order: int, speaker: str = "") -> str:
        return self.key(keys.order(order, speaker))


class Speaker(Record):
    name: str  # as the corpus has it
    key: str  # as it is typed, and as it stands in keys
    messages: int
    other_keys: tuple[str, ...] = ()  # of the corpus's other names for them
    tokens: int = 0  # this and the next: in a chain's tables
    contexts: tuple[int, ...] = ()


class Part(Record):
    kind: ClassVar[Kind]
    version: Version
    origin: Origin
    layout: Layout
    speakers: tuple[Speaker, ...] = ()  # those who said most come first

    @model_validator(mode="before")
    @classmethod
    def _from_format_2(cls, fields: Any) -> Any:
        """It marked only the chats that it knew, and its one sign of a script is in the names."""
        if not (isinstance(fields, dict) and isinstance(origin := fields.get("origin"), dict)):
            return fields
        names = [speaker["name"] for speaker in fields.get("speakers", ())]
        private = origin.get("from_chats") or 2 * sum(map(str.isupper, names)) < len(names)
        return fields | {"origin": {"private": private} | origin}


class MarkovPart(Part):
    kind = "markov"
    unit: Unit
    order: Annotated[int, Field(ge=1, le=MAX_ORDER)]
    tokens: int  # in the corpus, the ends of messages included
    words: int  # the same in words, whatever the unit
    contexts: tuple[int, ...]  # how many each table holds, from order 1
    pruned_from: int | None = None  # the first order that leaves out redundant contexts
    stocks: int = 0  # how many of its voices have sentences to answer with

    @property
    def exact_order(self) -> int:
        """The highest whose table has every context."""
        return self.pruned_from - 1 if self.pruned_from else self.order

    @property
    def default_order(self) -> int:
        return default_order(self.unit, self.order)

    def __str__(self) -> str:
        return f"Markov, {self.unit}s to order {self.order}, {sum(self.contexts):,} contexts"


class LstmPart(Part):
    kind = "lstm"
    units: int
    seconds: float
    loss: float  # nats per byte on validation text
    from_base: bool
    has_critic: bool = False  # of its own, for a language that no shipped one reads

    def __str__(self) -> str:
        return f"LSTM, {self.units} units, {in_bits(self.loss):.2f} bits a byte on validation text"


def in_bits(nats: float) -> float:
    """Losses are reckoned and stored in nats, and always shown in bits."""
    return nats / math.log(2)


class Access(StrEnum):
    HOST = "host"
    MEMBER = "member"


class Model(Record):
    name: str
    created: float
    format: int = FORMAT
    markov: MarkovPart | None = None
    lstm: LstmPart | None = None
    privacy: Privacy | None = None  # as the host said, or as training chose for good
    servers: ServerLimit | None = None  # where it may be used
    settled: bool = False  # whether that was the bot's doing, rather than the host's
    declared: ServerLimit | Literal["nothing"] | None = None  # by prattle.toml, at the last sync

    @property
    def parts(self) -> dict[Kind, Part]:
        return {kind: part for kind in KINDS if (part := getattr(self, kind))}

    @property
    def demo(self) -> bool:
        return all(part.origin.built_in for part in self.parts.values())

    @property
    def private(self) -> bool:
        if self.privacy:
            return self.privacy == "private"
        return any(part.origin.private for part in self.parts.values())

    @property
    def is_unclaimed(self) -> bool:
        return self.private and self.servers is None

    @property
    def without(self) -> set[str]:
        return {person for part in self.parts.values() for person in part.origin.without}

    @property
    def speakers(self) -> tuple[Speaker, ...]:
        return next((part.speakers for part in self.parts.values() if part.speakers), ())

    def serves(self, server: int | None) -> bool:
        return server in self.servers if isinstance(self.servers, tuple) else not self.is_unclaimed


def default_order(unit: Unit, highest: int) -> int:
    """The order that a chain is sampled at, and that its speakers' tables go up to."""
    return min(2, highest) if unit is Unit.WORD else highest
