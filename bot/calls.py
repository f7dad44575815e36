"""A command on its way in, and its answer on the way out. Neither knows of Discord."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from bot.button_state import ButtonState
from bot.servers.settings import ServerSettings


@dataclass(frozen=True)
class Caller:
    user: int
    channel: int
    server: int | None = None
    parent: int | None = None  # of a thread
    manages_server: bool = False
    may_send: bool = True  # in this channel


@dataclass(frozen=True)
class Call:
    caller: Caller
    server: ServerSettings
    values: Mapping[str, str] = field(default_factory=dict)
    """The options as typed, by name."""


@dataclass(frozen=True)
class Answer:
    """All of its text is plain; whoever shows it escapes it."""

    text: str
    table: str = ""  # for a fixed-width font
    small_print: str = ""
    channels: tuple[int, ...] = ()  # to link to, after the text
    picture: bytes = b""
    buttons: ButtonState | None = None  # what its buttons need
    private: bool = False  # of interest to the caller alone
    only_if_owed: bool = False  # an interaction must be answered; a message can be passed over
