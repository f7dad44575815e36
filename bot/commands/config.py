"""`config`: a server's settings, and what its votes have taught."""

import re
from collections.abc import Callable

from bot.calls import Answer, Call
from bot.commands.command import Command
from bot.commands.options import Option
from bot.servers.settings import ServerSettings
from bot.services import Services
from engine.errors import PrattleError
from engine.inspection.display import visible
from engine.models.catalog import Catalog
from engine.requests import VoteFactors, parse_temperature
from engine.settings import split_commas
from engine.text.folding import fold_text

_MAX_PREFIX, _MAX_CHANNELS, _MAX_BLOCKED, _MAX_WORD = 8, 50, 500, 60
_SHOWN = 8  # of the most liked transitions, and of the least
_DEFAULT = "default"
_EDITS: dict[str, Callable[[str, ServerSettings, Catalog], dict[str, object]]] = {
    "prefix": lambda value, *_: {"prefix": _prefix(value)},
    "model": lambda value, _, catalog: {"model": catalog.refresh().spelling(value)},
    "temperature": lambda value, *_: {"temperature": parse_temperature(value)},
    "channels": lambda value, *_: {"channels": _channels(value)},
    "conversation": lambda value, *_: {"conversation": _switch(value)},
    "block": lambda value, old, _: {"blocked": _block(old.blocked, value)},
    "unblock": lambda value, old, _: {"blocked": _unblock(old.blocked, value)},
}
_SETTING = Option("setting", "What to change", choices=(*_EDITS, "votes"), positional=True)
_VALUE = Option(
    "value", f"Its new value, or {_DEFAULT}; for votes, a model or reset", positional=True
)


async def _config(services: Services, call: Call) -> Answer:
    server, catalog = call.caller.server, Catalog(services.store)
    if server is None:
        raise PrattleError("Settings belong to a server, so config works only there.")
    setting, value = (
        call.values.get(_SETTING.name, "").lower(),
        call.values.get(_VALUE.name, "").strip(),
    )
    if setting == "votes":
        if value.lower() == "reset":
            await services.write(lambda: services.ballots.reset(server))
            return Answer("This server's votes are forgotten.")
        return await _taught(services, call, value or None)
    if not setting:
        return _summary(call.server)
    if setting not in _EDITS or not value:
        raise PrattleError(
            f"Give a setting and its value. There are: {', '.join(_SETTING.choices)}."
        )

    def edit(old: ServerSettings) -> dict[str, object]:
        if value.lower() == _DEFAULT and setting in ServerSettings.model_fields:
            return {setting: getattr(services.servers.defaults, setting)}
        return _EDITS[setting](value, old, catalog)

    return _summary(await services.write(lambda: services.servers.change(server, edit)))


def _summary(settings: ServerSettings) -> Answer:
    # Only first letters, since the answer to a typed command is seen by the whole channel.
    blocked = ", ".join(word[0] + "•" * (len(word) - 1) for word in settings.blocked[:20])
    lines = [
        f"Prefix: {settings.prefix}",
        f"Model: {settings.model or _DEFAULT}",
        f"Temperature: {_DEFAULT if settings.temperature is None else f'{settings.temperature:g}'}",
        f"Conversation: {'on' if settings.conversation else 'off'}",
        f"Blocked words ({len(settings.blocked)}): {blocked or 'none of its own'}",
        f"Channels:{'' if settings.channels else ' all'}",
    ]
    return Answer("\n".join(lines), channels=settings.channels)


async def _taught(services: Services, call: Call, model: str | None) -> Answer:
    reply = await services.ask(call, VoteFactors(model=model, top=_SHOWN))
    assert reply.taught
    table = [f"×{factor:<6.2f} {visible(step)[:60]}" for step, factor in reply.taught.factors]
    text = f"Votes here have adjusted {reply.taught.adjusted:,} transitions of {reply.model}."
    return Answer(text, table="\n".join(table))


def _prefix(value: str) -> str:
    if not re.fullmatch(rf"[^\s/@#<]\S{{0,{_MAX_PREFIX - 1}}}", value):
        raise PrattleError(
            f"A prefix is 1 to {_MAX_PREFIX} characters, with no space, and no /@#< first."
        )
    return value


def _channels(value: str) -> tuple[int, ...]:
    channels = tuple(dict.fromkeys(map(int, re.findall(r"\b\d{15,20}\b", value))))
    if len(channels) > _MAX_CHANNELS or not (channels or value.lower() == "all"):
        raise PrattleError(f"Mention up to {_MAX_CHANNELS} channels, as in #general, or say all.")
    return channels


def _switch(value: str) -> bool:
    if value.lower() not in ("on", "off"):
        raise PrattleError("Conversation is on or off.")
    return value.lower() == "on"


def _words(value: str) -> list[str]:
    """Commas part phrases; where there are none, spaces part words."""
    folded = fold_text(value)
    return split_commas(folded) if "," in folded else folded.split()


def _block(blocked: tuple[str, ...], value: str) -> tuple[str, ...]:
    words = tuple(dict.fromkeys([*blocked, *_words(value)]))
    if len(words) > _MAX_BLOCKED or any(len(word) > _MAX_WORD for word in words):
        raise PrattleError(
            f"A server can block {_MAX_BLOCKED} words, of up to {_MAX_WORD} characters."
        )
    return words


def _unblock(blocked: tuple[str, ...], value: str) -> tuple[str, ...]:
    gone = {fold_text(value), *_words(value)}
    if not gone.intersection(blocked):
        raise PrattleError(
            "This server has not blocked that. Only the host can change the built-in list."
        )
    return tuple(word for word in blocked if word not in gone)


COMMAND = Command(
    "config",
    "Manage Server only: prefix, model, temperature, channels, conversation, (un)block, votes.",
    _config,
    (_SETTING, _VALUE),
    "channels #bots",
    for_managers=True,
    private=True,
)
