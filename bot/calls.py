"""A command on its way in, and its answer on the way out. Neither knows of Discord."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from bot.button_state import ButtonState
from bot.servers.settings import ServerSettings
from engine.models.records import Access
from engine.requests import Generator


@dataclass(frozen=True)
class Caller:
    user: int
    channel: int
    server: int | None = None
    parent: int | None = None  # of a thread
    roles: tuple[int, ...] = ()
    manages_server: bool = False
    may_send: bool = True  # in this channel
    access: Access = Access.MEMBER
    names: Mapping[int, str] = field(default_factory=dict)  # of what the message mentions
    answering: str = ""  # the voice of our message that it replies to
    generator: Generator = Generator.MARKOV  # likewise


@dataclass(frozen=True)
class Call:
    caller: Caller
    server: ServerSettings
    values: Mapping[str, str] = field(default_factory=dict)
    """The options as typed, by name."""

    @property
    def usual_voices(self) -> tuple[str, ...]:
        """Those to use when none is named, best first."""
        caller, voices = self.caller, self.server.voices
        own = voices.get(caller.channel) or voices.get(caller.parent or 0)
        return tuple(filter(None, (caller.answering, own, self.server.model)))


@dataclass(frozen=True)
class Answer:
    """All of its text is plain; whoever shows it escapes it."""

    text: str
    table: str = ""  # for a fixed-width font
    small_print: str = ""
    channels: tuple[int, ...] = ()  # to link to, after the text
    picture: bytes = b""
    buttons: ButtonState | None = None
    replaces: bool = False  # whether it takes the place of the message whose button was pressed
    unasked: bool = False
    private: bool = False  # of interest to the caller alone
    only_if_owed: bool = False  # an interaction must be answered; a message can be passed over
