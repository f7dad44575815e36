"""The settings that each channel has for itself."""

import time
from collections.abc import Callable, Mapping
from contextlib import suppress
from typing import TypeVar

from bot.calls import Call
from bot.commands.config.setting import DEFAULT, MAX_CHANNELS, Setting, Typed, on_or_off, switch
from bot.markup import with_names
from bot.services import Services
from engine.errors import PrattleError
from engine.requests import parse_number

_MAX_CHIME, _MAX_PAUSE = 25, 7 * 24 * 60  # percent; minutes
_Value = TypeVar("_Value")


def _changed(
    typed: Typed, old: Mapping[int, _Value], read: Callable[[str], _Value], off: _Value
) -> dict[int, _Value]:
    """`off` is kept only where it stops a thread from following its parent."""
    caller, value = typed.call.caller, typed.value.lower()
    new = {channel: it for channel, it in old.items() if channel != caller.channel}
    if value != DEFAULT:
        chosen = off if value == "off" else read(typed.value)
        if chosen or (caller.parent and old.get(caller.parent)):
            new[caller.channel] = chosen
    if len(new) > MAX_CHANNELS:
        raise PrattleError(f"Up to {MAX_CHANNELS} channels can have that setting.")
    return new


def _voice(typed: Typed) -> dict[int, str]:
    def read(value: str) -> str:
        return typed.call.cast.choose(with_names(value, typed.call.caller.names)).name

    return _changed(typed, typed.old.voices, read, "")


def _show_voice(call: Call) -> str:
    with suppress(PrattleError):  # it is gone, or hidden
        if voice := call.caller.here(call.server.voices):
            return f"Voice: {call.cast.label(call.cast.choose(voice).name)}"
    return f"Voice: {DEFAULT}"


def _chime(typed: Typed) -> dict[int, float]:
    def read(value: str) -> float:
        return parse_number(value.rstrip("% "), "The percentage", _MAX_CHIME)

    return _changed(typed, typed.old.chimes, read, 0)


def _show_chime(call: Call) -> str:
    chime = call.caller.here(call.server.chimes)
    return f"Chiming in: {f'on {chime:g}% of messages' if chime else 'off'}"


async def _cannot_chime(services: Services, call: Call) -> str:
    is_deaf = call.caller.here(call.server.chimes) and not services.venue.reads_messages
    return "I cannot chime in until my host turns on the Message Content Intent." * bool(is_deaf)


async def _cannot_act(services: Services, call: Call) -> str:
    if not call.caller.here(call.server.characters):
        return ""
    why = await services.venue.prepare_characters(call.caller.channel)
    return why and f"For now replies stay plain, because {why}."


def _pause(typed: Typed) -> dict[int, float]:
    now = time.time()

    def read(value: str) -> float:
        minutes = parse_number(value.lower().rstrip("minutes "), "A pause in minutes", _MAX_PAUSE)
        return minutes and now + 60 * minutes

    running = {channel: end for channel, end in typed.old.pauses.items() if end > now}
    return _changed(typed, running, read, 0)


def _show_pause(call: Call) -> str:
    minutes = call.server.minutes_paused(call.caller.channel, call.caller.parent)
    return f"Paused: {f'for {minutes} min; config pause off ends it' if minutes else 'no'}"


SETTINGS = (
    Setting("voice", "NAME", "This channel's own voice", "voices", _voice, _show_voice),
    Setting(
        "characters",
        "on",
        "Post here under each speaker's name",
        "characters",
        lambda it: _changed(it, it.old.characters, switch, False),
        lambda it: f"Characters: {on_or_off(it.caller.here(it.server.characters))}",
        obstacle=_cannot_act,
    ),
    Setting(
        "chime",
        "5",
        f"Answer that % of messages here, up to {_MAX_CHIME}",
        "chimes",
        _chime,
        _show_chime,
        obstacle=_cannot_chime,
    ),
    Setting(
        "clean",
        "on",
        "No swearing or lewd words here",
        "clean",
        lambda it: _changed(it, it.old.clean, switch, False),
        lambda it: f"Clean: {on_or_off(it.caller.here(it.server.clean))}",
        "Clean is a list of English words. It cannot catch innuendo, cruelty in polite words, "
        "odd spellings or other languages; config block adds to it.",
    ),
    Setting("pause", "30", "Be quiet here for so many minutes", "pauses", _pause, _show_pause),
)
