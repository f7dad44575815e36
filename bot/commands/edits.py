"""Each setting that `config` can change, and how its typed value is read."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import TypeVar

from bot.calls import Call
from bot.markup import MENTION
from bot.servers.settings import ServerSettings
from engine.errors import PrattleError
from engine.models.catalog import Catalog, hiding_name
from engine.models.voices import all_shares, choose_voice
from engine.requests import parse_number, parse_temperature
from engine.settings import split_commas
from engine.text.folding import fold_text

DEFAULT = "default"
MAX_CHIME = 25  # percent
_MAX_PREFIX, _MAX_CHANNELS, _MAX_IGNORED, _MAX_BLOCKED, _MAX_WORD = 8, 50, 200, 500, 60
_Value = TypeVar("_Value")


@dataclass(frozen=True)
class Typed:
    """A new value, and all that reading it may need."""

    value: str
    old: ServerSettings
    call: Call
    catalog: Catalog


@dataclass(frozen=True)
class Edit:
    field: str  # of the settings
    read: Callable[[Typed], object]
    example: str
    summary: str
    remark: str = ""  # for whoever has changed it


def _prefix(typed: Typed) -> str:
    if not re.fullmatch(rf"[^\s/@#<]\S{{0,{_MAX_PREFIX - 1}}}", typed.value):
        raise PrattleError(
            f"A prefix is 1 to {_MAX_PREFIX} characters, with no space, and no /@#< first."
        )
    return typed.value


def _ids(value: str) -> tuple[int, ...]:
    return tuple(dict.fromkeys(map(int, re.findall(r"\b\d{15,20}\b", value))))


def _channels(typed: Typed) -> tuple[int, ...]:
    channels = _ids(typed.value)
    if len(channels) > _MAX_CHANNELS or not (channels or typed.value.lower() == "all"):
        raise PrattleError(f"Mention up to {_MAX_CHANNELS} channels, as in #general, or say all.")
    return channels


def _conversation(typed: Typed) -> bool:
    if typed.value.lower() not in ("on", "off"):
        raise PrattleError("Conversation is on or off.")
    return typed.value.lower() == "on"


def _for_channel(
    typed: Typed, old: Mapping[int, _Value], read: Callable[[str], _Value]
) -> dict[int, _Value]:
    """The setting of the channel that is mentioned, or else of this one."""
    channel = next(iter(_ids(typed.value)), typed.call.caller.channel)
    value = MENTION.sub("", typed.value).strip()
    new = {**old, channel: None if value.lower() in (DEFAULT, "off") else read(value)}
    kept = {channel: value for channel, value in new.items() if value}
    if len(kept) > _MAX_CHANNELS:
        raise PrattleError(f"Up to {_MAX_CHANNELS} channels can have that setting.")
    return kept


def _voice(typed: Typed) -> dict[int, str]:
    def read(value: str) -> str:
        return choose_voice(typed.catalog, None, value, None, typed.call.usual_voices).name

    return _for_channel(typed, typed.old.voices, read)


def _chime(typed: Typed) -> dict[int, float]:
    def read(value: str) -> float:
        return parse_number(value.rstrip("% "), "The percentage", MAX_CHIME)

    return _for_channel(typed, typed.old.chimes, read)


def _ignore(typed: Typed) -> tuple[int, ...]:
    ignored = tuple(dict.fromkeys([*typed.old.ignored, *_ids(typed.value)]))
    if len(ignored) > _MAX_IGNORED or not _ids(typed.value):
        raise PrattleError(f"Mention members or roles, up to {_MAX_IGNORED} in all.")
    return ignored


def _unignore(typed: Typed) -> tuple[int, ...]:
    gone = typed.old.ignored if typed.value.lower() == "all" else _ids(typed.value)
    if not set(gone) & set(typed.old.ignored):
        raise PrattleError("Mention members or roles that are ignored, or say all.")
    return tuple(each for each in typed.old.ignored if each not in gone)


def _hiding_names(typed: Typed) -> set[str]:
    """A speaker is meant in every model that has one of that name, unless a model is given."""
    caller = typed.call.caller
    catalog = typed.catalog.seen_from(caller.server, caller.access)
    share, *others = choose_voice(catalog, None, typed.value, None, typed.call.usual_voices).shares
    if others:
        raise PrattleError("Name one voice, not a mix.")
    shares = [share]
    if share.speaker and "/" not in typed.value:
        key = share.speaker.key
        shares = [it for it in all_shares(catalog, None) if it.speaker and it.speaker.key == key]
    return {hiding_name(it.model, it.speaker) for it in shares}


def _hide(typed: Typed) -> tuple[str, ...]:
    return tuple(sorted(_hiding_names(typed).union(typed.old.hidden)))


def _unhide(typed: Typed) -> tuple[str, ...]:
    gone = set(typed.old.hidden) if typed.value.lower() == "all" else _hiding_names(typed)
    if gone.isdisjoint(typed.old.hidden):
        raise PrattleError("Name a voice that is hidden, or say all.")
    return tuple(voice for voice in typed.old.hidden if voice not in gone)


def _words(value: str) -> list[str]:
    """Commas part phrases; where there are none, spaces part words."""
    folded = fold_text(value)
    return split_commas(folded) if "," in folded else folded.split()


def _block(typed: Typed) -> tuple[str, ...]:
    if MENTION.search(typed.value):
        raise PrattleError("config block takes words. For members and roles, use config ignore.")
    words = tuple(dict.fromkeys([*typed.old.blocked, *_words(typed.value)]))
    if len(words) > _MAX_BLOCKED or any(len(word) > _MAX_WORD for word in words):
        raise PrattleError(
            f"A server can block {_MAX_BLOCKED} words, of up to {_MAX_WORD} characters."
        )
    return words


def _unblock(typed: Typed) -> tuple[str, ...]:
    gone = {fold_text(typed.value), *_words(typed.value)}
    if not gone.intersection(typed.old.blocked):
        raise PrattleError(
            "This server has not blocked that. Only the host can change the built-in list."
        )
    return tuple(word for word in typed.old.blocked if word not in gone)


EDITS = {
    "voice": Edit("voices", _voice, "NAME", "This channel's own voice"),
    "chime": Edit("chimes", _chime, "5", f"Answer that % of messages here, up to {MAX_CHIME}"),
    "model": Edit("model", lambda it: it.catalog.spelling(it.value), "NAME", "The default model"),
    "temperature": Edit(
        "temperature", lambda it: parse_temperature(it.value), "0.8", "The default temperature"
    ),
    "prefix": Edit("prefix", _prefix, "?", "What commands begin with"),
    "channels": Edit("channels", _channels, "#a #b", "Answer only there; or all"),
    "conversation": Edit("conversation", _conversation, "off", "Whether to answer mere mentions"),
    "ignore": Edit("ignored", _ignore, "@who", "Never answer these members or roles"),
    "unignore": Edit("ignored", _unignore, "@who", "Answer them again; or all"),
    "hide": Edit(
        "hidden",
        _hide,
        "NAME",
        "Take a voice out of this server",
        "That voice is hidden here. A speaker's words are still in the model as a whole. To erase "
        "them, ask my host to train it again with --without NAME, or to remove the model.",
    ),
    "unhide": Edit("hidden", _unhide, "NAME", "Bring it back; or all"),
    "block": Edit("blocked", _block, "a, b c", "Never say these words or phrases"),
    "unblock": Edit("blocked", _unblock, "a", "Allow them again"),
}
