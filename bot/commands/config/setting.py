"""A setting: how its typed value is read, and how it is shown."""

import re
from collections.abc import Awaitable, Callable
from dataclasses import dataclass

from bot.calls import Call
from bot.servers.settings import ServerSettings
from bot.services import Services
from engine.errors import PrattleError

DEFAULT = "default"
MAX_CHANNELS = 50  # that one setting can name
CHANNEL = re.compile(r"<#(\d{1,20})>|(?<!\S)(\d{15,20})\b")  # a mention, or a bare id


@dataclass(frozen=True)
class Typed:
    """A new value, and all that reading it may need."""

    value: str
    old: ServerSettings
    call: Call  # as if from the channel that the value is for


@dataclass(frozen=True)
class Setting:
    name: str
    example: str
    summary: str
    field: str  # of the settings
    read: Callable[[Typed], object]
    show: Callable[[Call], str]
    remark: str = ""  # for whoever has changed it
    has_default: bool = False  # that `default` restores, with nothing to read
    obstacle: Callable[[Services, Call], Awaitable[str]] | None = None  # to its taking effect


def ids(pattern: re.Pattern[str], value: str) -> tuple[int, ...]:
    return tuple(dict.fromkeys(int("".join(groups)) for groups in pattern.findall(value)))


def switch(value: str) -> bool:
    if value.lower() not in ("on", "off"):
        raise PrattleError("That setting is on or off.")
    return value.lower() == "on"


def on_or_off(value: object) -> str:
    return "on" if value else "off"
