"""The settings for a whole server: its defaults, and where, whom and what the bot answers."""

import re

from bot.calls import Call
from bot.commands.config.setting import (
    CHANNEL,
    DEFAULT,
    MAX_CHANNELS,
    Setting,
    Typed,
    ids,
    on_or_off,
    switch,
)
from bot.markup import MENTION
from engine.errors import PrattleError
from engine.requests import parse_temperature
from engine.settings import split_commas
from engine.text.blocklist import LEAST_STEM, stem_of
from engine.text.folding import fold_text

_MAX_PREFIX, _MAX_IGNORED, _MAX_BLOCKED, _MAX_WORD, _SHOWN_WORDS = 8, 200, 500, 60, 20
_MEMBER_OR_ROLE = re.compile(r"<@[!&]?(\d{1,20})>|(?<!\S)(\d{15,20})\b")


def _prefix(typed: Typed) -> str:
    if not re.fullmatch(rf"[^\s/@#<]\S{{0,{_MAX_PREFIX - 1}}}", typed.value):
        raise PrattleError(
            f"A prefix is 1 to {_MAX_PREFIX} characters, with no space, and no /@#< first."
        )
    return typed.value


def _show_model(call: Call) -> str:
    return f"Model: {call.cast.catalog.meant(call.server.model or '') or DEFAULT}"


def _show_temperature(call: Call) -> str:
    temperature = call.server.temperature
    return f"Temperature: {DEFAULT if temperature is None else f'{temperature:g}'}"


def _channels(typed: Typed) -> tuple[int, ...]:
    channels = ids(CHANNEL, typed.value)
    if len(channels) > MAX_CHANNELS or not (channels or typed.value.lower() == "all"):
        raise PrattleError(f"Mention up to {MAX_CHANNELS} channels, as in #general, or say all.")
    return channels


def _ignore(typed: Typed) -> tuple[int, ...]:
    named = ids(_MEMBER_OR_ROLE, typed.value)
    ignored = tuple(dict.fromkeys([*typed.old.ignored, *named]))
    if len(ignored) > _MAX_IGNORED or not named:
        raise PrattleError(f"Mention members or roles, up to {_MAX_IGNORED} in all.")
    return ignored


def _unignore(typed: Typed) -> tuple[int, ...]:
    gone = typed.old.ignored if typed.value.lower() == "all" else ids(_MEMBER_OR_ROLE, typed.value)
    if not set(gone) & set(typed.old.ignored):
        raise PrattleError("Mention members or roles that are ignored, or say all.")
    return tuple(each for each in typed.old.ignored if each not in gone)


def _show_ignored(call: Call) -> str:
    return f"Ignored members and roles: {len(call.server.ignored)}"


def _words(value: str) -> list[str]:
    """Commas part phrases; where there are none, spaces part words. People escape their stars."""
    folded = fold_text(value).replace("\\*", "*")
    return split_commas(folded) if "," in folded else folded.split()


def _block(typed: Typed) -> tuple[str, ...]:
    if MENTION.search(typed.value):
        raise PrattleError("config block takes words. For members and roles, use config ignore.")
    added = _words(typed.value)
    if any("*" in word and len(stem_of(word)) < LEAST_STEM for word in added):
        raise PrattleError(f"A word with a * needs at least {LEAST_STEM} letters, as in darn*.")
    words = tuple(dict.fromkeys([*typed.old.blocked, *added]))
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


def _show_blocked(call: Call) -> str:
    """Only first letters, since the answer to a typed command is seen by the whole channel."""
    words = call.server.blocked
    hints = ", ".join(word[0] + "•" * (len(word) - 1) for word in words[:_SHOWN_WORDS])
    return f"Blocked words ({len(words)}): {hints or 'none of its own'}"


SETTINGS = (
    Setting(
        "model",
        "NAME",
        "The default model",
        "model",
        lambda it: it.call.cast.catalog.spelling(it.value),
        _show_model,
        has_default=True,
    ),
    Setting(
        "temperature",
        "0.8",
        "The default temperature",
        "temperature",
        lambda it: parse_temperature(it.value),
        _show_temperature,
        has_default=True,
    ),
    Setting(
        "prefix",
        "?",
        "What commands begin with",
        "prefix",
        _prefix,
        lambda it: f"Prefix: {it.server.prefix}",
        has_default=True,
    ),
    Setting(
        "conversation",
        "off",
        "Whether to answer mere mentions",
        "conversation",
        lambda it: switch(it.value),
        lambda it: f"Conversation: {on_or_off(it.server.conversation)}",
        has_default=True,
    ),
    Setting(
        "ignore", "@who", "Never answer these members or roles", "ignored", _ignore, _show_ignored
    ),
    Setting("unignore", "@who", "Answer them again; or all", "ignored", _unignore, _show_ignored),
    Setting("block", "a, b c, darn*", "Never say these words", "blocked", _block, _show_blocked),
    Setting("unblock", "a", "Allow them again", "blocked", _unblock, _show_blocked),
    Setting(  # last, since its links follow the text
        "channels",
        "#a #b",
        "Answer only there; or all",
        "channels",
        _channels,
        lambda it: f"Channels:{'' if it.server.channels else ' all'}",
        has_default=True,
    ),
)
