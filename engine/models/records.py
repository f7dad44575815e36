"""What the catalog records about a model."""

import math
import re
from enum import StrEnum
from typing import Annotated, ClassVar, Literal

from pydantic import BaseModel, ConfigDict, Field

from engine.errors import PrattleError
from engine.models import keys
from engine.text.tokens import Unit

FORMAT = 2
"""The version of everything stored under a model's keys."""

MAX_ORDER = 16
Kind = Literal["markov", "lstm"]
ServerLimit = tuple[int, ...] | Literal["all"]
KINDS: tuple[Kind, ...] = ("markov", "lstm")


class Layout(StrEnum):
    """What a corpus's messages are."""

    SENTENCES = "sentences"
    LINES = "lines"
    RAW = "raw"


class Record(BaseModel):
    """An immutable value that travels as JSON."""

    model_config = ConfigDict(frozen=True, defer_build=True)


class Origin(Record):
    """What a part was trained on. Paths and URLs are private, so only their digest is kept."""

    names: tuple[str, ...]
    places: str  # a digest of where the text was, and which of it was chosen
    text: str  # a digest of the text
    stamp: str = ""  # set by `sync`: a digest of the files and options
    readers: int = 0  # which release's readers read it
    built_in: bool = False
    from_chats: bool = False  # some of the text is private talk, rather than published

    def unfinished(self) -> "Origin":
        return self.model_copy(update={"stamp": self.stamp and "unfinished"})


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
    tokens: int = 0  # this and the next: in a chain's tables
    contexts: tuple[int, ...] = ()


class Part(Record):
    kind: ClassVar[Kind]
    version: Version
    origin: Origin
    layout: Layout
    speakers: tuple[Speaker, ...] = ()  # those who said most come first


class MarkovPart(Part):
    kind = "markov"
    unit: Unit
    order: Annotated[int, Field(ge=1, le=MAX_ORDER)]
    tokens: int  # in the corpus, the ends of messages included
    words: int  # the same in words, whatever the unit
    contexts: tuple[int, ...]  # how many each table holds, from order 1
    pruned_from: int | None = None  # the first order that leaves out redundant contexts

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

    def __str__(self) -> str:
        return f"LSTM, {self.units} units, {in_bits(self.loss):.2f} bits a byte on validation text"


def in_bits(nats: float) -> float:
    """Losses are reckoned and stored in nats, and always shown in bits."""
    return nats / math.log(2)


class Access(StrEnum):
    """Who is asking, as far as that decides which models they may use."""

    HOST = "host"
    ONLY_SERVER = "only"  # a member of the one server that the bot is in
    ANYONE = "anyone"


class Model(Record):
    name: str
    created: float
    format: int = FORMAT
    markov: MarkovPart | None = None
    lstm: LstmPart | None = None
    servers: ServerLimit | None = None  # where it may be used, if the host has said

    @property
    def parts(self) -> dict[Kind, Part]:
        return {kind: part for kind in KINDS if (part := getattr(self, kind))}

    @property
    def demo(self) -> bool:
        return all(part.origin.built_in for part in self.parts.values())

    @property
    def from_chats(self) -> bool:
        return any(part.origin.from_chats for part in self.parts.values())

    @property
    def speakers(self) -> tuple[Speaker, ...]:
        return next((part.speakers for part in self.parts.values() if part.speakers), ())

    def serves(self, server: int | None, access: Access) -> bool:
        """Unless the host says where, a chat is spoken only while there is no one else to hear."""
        if access is Access.HOST or self.servers == "all":
            return True
        if self.servers is None:
            return not self.from_chats or access is Access.ONLY_SERVER
        return server in self.servers


def default_order(unit: Unit, highest: int) -> int:
    """The order that a chain is sampled at, and that its speakers' tables go up to."""
    return min(2, highest) if unit is Unit.WORD else highest


def parse_servers(text: str) -> ServerLimit:
    if text.strip().lower() == "all":
        return "all"
    if not re.fullmatch(r"\s*\d+(?:[\s,]+\d+)*\s*", text, re.ASCII):
        raise PrattleError("Give the servers' ids, with commas between them, or all.")
    return tuple(map(int, text.replace(",", " ").split()))
