"""Buttons. Each id names an action and holds its state, so nothing about a reply is stored."""

import struct
from base64 import b85decode, b85encode
from dataclasses import astuple, dataclass, fields
from typing import Any, ClassVar, Self

MAX_ID = 100  # characters


@dataclass(frozen=True)
class Button:
    label: str
    id: str
    row: int = 0

    @property
    def room(self) -> int:
        """The characters that its id has to spare. With too long an id it is not shown."""
        return MAX_ID - len(self.id)


@dataclass(frozen=True)
class Press:
    """A button that was pressed, and the message that it stands under."""

    id: str
    message: int = 0
    written: float = 0  # when the message got its present text
    text: str = ""
    in_character: bool = False

    @property
    def action(self) -> str:
        return self.id.partition(":")[0]


@dataclass(frozen=True)
class State:
    """What a button remembers: numbers, then texts, of which only the last may hold a colon.

    Posted buttons last, so a state that changes its fields needs a new action.
    """

    NUMBERS: ClassVar[str]  # their format, for `struct`

    def button(self, action: str, label: str, row: int = 0) -> Button:
        values, count = astuple(self), len(self.NUMBERS)
        packed = b85encode(struct.pack(f"<{self.NUMBERS}", *values[:count])).decode()
        return Button(label, ":".join([action, packed, *values[count:]]), row)

    @classmethod
    def of(cls, button_id: str) -> Self:
        kinds: list[Any] = [field.type for field in fields(cls)[len(cls.NUMBERS) :]]
        _, packed, *texts = button_id.split(":", len(kinds) + 1)
        numbers = struct.unpack(f"<{cls.NUMBERS}", b85decode(packed))
        return cls(*numbers, *(kind(text) for kind, text in zip(kinds, texts, strict=True)))
