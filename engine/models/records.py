"""What the catalog records about a model."""

import math
import re
from enum import StrEnum
from typing import Annotated, ClassVar, Literal

from pydantic import BaseModel, ConfigDict, Field

from engine.errors import PrattleError
from engine.models import keys
from engine.text.tokens import Unit

FORMAT = 1
"""The version of everything stored under a model's keys."""

MAX_NAME = 40  # a name must fit in a button's custom id
MAX_ORDER = 16
Kind = Literal["markov", "lstm"]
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

    def order_key(self, order: int) -> str:
        return self.key(keys.order(order))


class Part(Record):
    kind: ClassVar[Kind]
    version: Version
    origin: Origin
    layout: Layout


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
        return min(2, self.order) if self.unit is Unit.WORD else self.order

    def __str__(self) -> str:
        return f"Markov, {self.unit}s to order {self.order}, {sum(self.contexts):,} contexts"


class LstmPart(Part):
    kind = "lstm"
    units: int
    seconds: float
    loss: float  # nats per byte on validation text
    from_base: bool

    def __str__(self) -> str:
        bits = self.loss / math.log(2)
        return f"LSTM, {self.units} units, {bits:.2f} bits a byte on validation text"


class Model(Record):
    name: str
    created: float
    format: int = FORMAT
    markov: MarkovPart | None = None
    lstm: LstmPart | None = None

    @property
    def parts(self) -> dict[Kind, Part]:
        return {kind: part for kind in KINDS if (part := getattr(self, kind))}

    @property
    def demo(self) -> bool:
        return all(part.origin.built_in for part in self.parts.values())


def name_from(text: str) -> str:
    """The nearest thing to `text` that is a valid name."""
    return re.sub(r"[^\w.-]+", "-", text).strip("-.")[:MAX_NAME].rstrip("-.") or "model"


def check_name(name: str) -> str:
    """Names go into keys, so they hold no separator or pattern."""
    if name != name_from(name):
        raise PrattleError(
            f"A model's name is up to {MAX_NAME} letters, digits, '_', '-' and '.'. "
            f"Try {name_from(name)}."
        )
    return name
