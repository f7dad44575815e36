"""The settings that say what a server calls a voice, how it looks, and whether it is there."""

import re
from collections.abc import Callable, Collection, Mapping

from bot.calls import Call
from bot.cast import Cast, entry_of
from bot.commands.config.setting import DEFAULT, Setting, Typed
from bot.commands.requests import holds_link
from bot.markup import with_names
from engine.errors import PrattleError
from engine.models.voices import Share
from engine.text.blocklist import blocklist

_MAX_DRESSED, _MAX_NAME, _MAX_URL, _SHOWN = 200, 40, 500, 5


def _one(cast: Cast, name: str) -> Share:
    share, *others = cast.choose(name).shares
    if others:
        raise PrattleError("Name one voice, not a mix.")
    return share


def _dressed(typed: Typed, old: Mapping[str, str], read: Callable[[str], str]) -> dict[str, str]:
    """After a value such as `friar laurence The Friar`. Its last word is never the voice's."""
    cast, (*before, last) = typed.call.cast, typed.value.split()
    if not before:
        raise PrattleError(f"Name a voice, and then give its new value or {DEFAULT}.")
    name, rest = cast.split(" ".join(before))
    entry, value = entry_of(_one(cast, name)), f"{rest} {last}".strip()
    new = {voice: it for voice, it in old.items() if voice != entry}
    if value.lower() != DEFAULT:
        new[entry] = read(value)
    if len(new) > _MAX_DRESSED:
        raise PrattleError(f"Up to {_MAX_DRESSED} voices can have that setting.")
    return new


def _name(typed: Typed) -> dict[str, str]:
    def read(value: str) -> str:
        name = with_names(value, typed.call.caller.names).strip('"“” ')
        if len(name) > _MAX_NAME or not any(map(str.isalnum, name)) or holds_link(name):
            raise PrattleError(f"A name has a letter, no link, and up to {_MAX_NAME} characters.")
        if blocklist(typed.call.blocked).finds(name):
            raise PrattleError("That name holds a blocked word.")
        return name

    return _dressed(typed, typed.old.names, read)


def _url(value: str) -> str:
    """It is Discord that fetches the picture, never the bot."""
    url = value.strip("<>")
    if len(url) > _MAX_URL or not re.fullmatch(r"https?://[\w-]+\.[^\s<>]+", url):
        raise PrattleError(f"Give a picture's https:// link, of up to {_MAX_URL} characters.")
    return url


def _entries(typed: Typed) -> set[str]:
    """A speaker is meant in every model that has one of that name, unless a model is given."""
    caller = typed.call.caller
    unhidden = typed.call.cast.catalog.seen_from(caller.server, caller.access)
    cast = Cast(unhidden, typed.old, caller.answering, caller.here(typed.old.voices))
    share = _one(cast, typed.value)
    if share.speaker is None or "/" in typed.value:
        return {entry_of(share)}
    return {
        entry_of(it) for it in cast.shares if it.speaker and it.speaker.key == share.speaker.key
    }


def _hide(typed: Typed) -> tuple[str, ...]:
    return tuple(sorted(_entries(typed).union(typed.old.hidden)))


def _unhide(typed: Typed) -> tuple[str, ...]:
    gone = set(typed.old.hidden) if typed.value.lower() == "all" else _entries(typed)
    if gone.isdisjoint(typed.old.hidden):
        raise PrattleError("Name a voice that is hidden, or say all.")
    return tuple(voice for voice in typed.old.hidden if voice not in gone)


def _latest(call: Call, entries: Collection[str], describe: Callable[[Share], str]) -> str:
    """Of the voices that are still here."""
    here = {entry_of(share): share for share in call.cast.shares}
    shares = [here[entry] for entry in entries if entry in here]
    return "…, " * (len(shares) > _SHOWN) + ", ".join(map(describe, shares[-_SHOWN:])) or "none"


def _show_names(call: Call) -> str:
    def describe(share: Share) -> str:
        return f"{(share.speaker or share.model).name} is {call.cast.title(share)}"

    return f"Names: {_latest(call, call.server.names, describe)}"


def _show_hidden(call: Call) -> str:
    return f"Hidden voices: {len(call.server.hidden)}"


SETTINGS = (
    Setting(
        "name",
        "VOICE Ann",
        "What a voice is called",
        "names",
        _name,
        _show_names,
        has_default=True,
    ),
    Setting(
        "avatar",
        "VOICE URL",
        "Its picture, where characters are on",
        "avatars",
        lambda it: _dressed(it, it.old.avatars, _url),
        lambda it: f"Pictures: {_latest(it, it.server.avatars, it.cast.title)}",
        has_default=True,
    ),
    Setting(
        "hide",
        "NAME",
        "Take a voice out of this server",
        "hidden",
        _hide,
        _show_hidden,
        "That voice is hidden here. A speaker's words are still in the model as a whole. To erase "
        "them, ask my host to train it again with --without NAME, or to remove the model.",
    ),
    Setting("unhide", "NAME", "Bring it back; or all", "hidden", _unhide, _show_hidden),
)
