"""A command on its way in, and its answer on the way out. Neither knows of Discord."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, replace
from enum import Enum, auto
from typing import Self, TypeVar

from bot.buttons import Button
from bot.cast import Cast, Persona
from bot.games import Game
from bot.servers.settings import ServerSettings
from engine.models.records import Access
from engine.requests import Generator

_Value = TypeVar("_Value")


@dataclass(frozen=True)
class Caller:
    user: int
    channel: int
    server: int | None = None
    parent: int | None = None  # of a thread
    name: str = ""
    roles: tuple[int, ...] = ()
    manages_server: bool = False
    manages_messages: bool = False  # this and the next two: in this channel
    may_send: bool = True
    is_age_restricted: bool = False
    access: Access = Access.MEMBER
    names: Mapping[int, str] = field(default_factory=dict)  # of what the message mentions
    answering: str = ""  # the tag of the voice of our message that it replies to
    generator: Generator = Generator.MARKOV  # that wrote that message

    def here(self, by_channel: Mapping[int, _Value]) -> _Value | None:
        """This channel's setting. A thread or a forum's post that has none follows its parent."""
        return by_channel.get(self.channel, by_channel.get(self.parent or self.channel))

    def controls(self, asker: int) -> bool:
        """Whether they may end or remove what someone asked for."""
        return self.user == asker or self.manages_messages


@dataclass(frozen=True)
class Call:
    caller: Caller
    server: ServerSettings
    cast: Cast
    blocked: tuple[str, ...]  # all the words that its answer may not hold
    values: Mapping[str, str] = field(default_factory=dict)
    """The options as typed, by name."""


class Effect(Enum):
    """What an answer does. All but the first act on the message that it follows from."""

    POST = auto()
    REPLACE = auto()
    REMOVE = auto()
    NONE = auto()


@dataclass(frozen=True)
class Line:
    """Part of an answer, as a character would post it."""

    persona: Persona
    text: str
    buttons: tuple[Button, ...] = ()  # the last line has the answer's instead


def script(lines: Iterable[Line]) -> str:
    return "\n".join(f"{line.persona.name}: {line.text}" for line in lines)


@dataclass(frozen=True)
class Answer:
    """All of its text is plain; whoever shows it escapes it."""

    text: str = ""
    table: str = ""  # for a fixed-width font
    small_print: str = ""
    channels: tuple[int, ...] = ()  # to link to, after the text
    picture: bytes = b""
    buttons: tuple[Button, ...] = ()
    lines: tuple[Line, ...] = ()  # in place of the text, where characters post as themselves
    game: Game | None = None  # that goes on from it
    effect: Effect = Effect.POST
    is_apt: bool = False  # it takes up what was said to it
    unasked: bool = False
    private: bool = False  # of interest to the caller alone
    only_if_owed: bool = False  # an interaction must be answered; a message can be passed over

    def masked(self, mask: Callable[[str], str]) -> Self:
        lines = tuple(
            Line(replace(it.persona, name=mask(it.persona.name)), mask(it.text), it.buttons)
            for it in self.lines
        )
        text, table, small_print = map(mask, (self.text, self.table, self.small_print))
        return replace(self, text=text, table=table, small_print=small_print, lines=lines)
