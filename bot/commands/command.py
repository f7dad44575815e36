"""A command is written once; the prefix, mention, slash and terminal forms all come from this."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass

from bot.buttons import Press
from bot.calls import Answer, Call
from bot.commands.options import Option
from bot.services import Services

Handler = Callable[[Services, Call], Awaitable[Answer]]


@dataclass(frozen=True)
class Command:
    name: str
    summary: str
    run: Handler
    options: tuple[Option, ...] = ()
    example: str = ""  # what follows the name
    for_managers: bool = False
    private: bool = False  # its answers are of interest to the caller alone
    details: str = ""  # for `help`, in place of a list of its options
    begins_talk: bool = False  # its name is also a word that people open a sentence with


@dataclass(frozen=True)
class Action:
    """What a kind of button does. Its name begins their ids."""

    name: str
    run: Callable[[Press, Services, Call], Awaitable[Answer]]
    is_quiet: bool = False  # it posts nothing to the channel
