"""Entries of no known platform: which field holds the text, who speaks, and what to skip."""

import re
from collections.abc import Sequence
from functools import lru_cache

from training.corpus.formats.entries import Entry, as_text, find
from training.corpus.formats.platforms import Platform
from training.corpus.formats.reading import Genre, NoText, Unreadable
from training.corpus.options import plain

USUAL_NAMES = ("text", "content", "contents", "message", "body", "quote")
PEOPLE = ("speaker", "author", "sender", "from", "user", "character")
_NAMES = ("name", "display_name", "displayname", "username", "screen_name", "nickname", "nick")
_SPEAKERS = (
    *(
        field
        for person in PEOPLE
        for field in (
            person,
            *(f"{person}{gap}{name}" for gap in (".", "_", " ", "") for name in _NAMES),
        )
    ),
    *("who", "by", *reversed(_NAMES)),
)
_ABOUT_THE_TEXT = re.compile(
    r"(.*[_ ])?(id|date|time|timestamp|at|type|name|e-?mail|phone|address|url|link|path|token)"
)
_FLAG = re.compile(r"((author|user|from|sender)[._ ]?)?(is[_ ]?)?(bot|system)")
_KINDS = ("type", "subtype", "role")
_SYSTEM_KINDS = re.compile(
    r"system|service|bot|bot_message|call|recipient(add|remove)|guildmemberjoin|threadcreated"
    r"|channel(pinnedmessage|namechange|iconchange)|(channel|group)_\w+|pinned_item"
)
_OF_A_SCRIPT = re.compile(
    r"(season|episode|act|scene|play|movie|film|chapter|character|char|ep)(\W?_?(id|no|name|title"
    r"|num(ber)?))?|actscene\w*"
)
_OF_A_CHAT = {"speaker", "timestamp", "time", "datetime", "sent", "sent_at"}
_DISCORD_MESSAGE_TYPES = ("0", "19")  # a plain message, and a reply


def describe(name: str, field: str, present: Sequence[str]) -> Platform:
    """The description of entries that have the `present` fields."""
    speaker = tuple(it for it in _SPEAKERS if it in present or it.partition(".")[0] in present)
    genre = Genre.WRITING if _OF_A_CHAT.isdisjoint(present) else Genre.CHAT
    if any(map(_OF_A_SCRIPT.fullmatch, present)):
        genre = Genre.SCRIPT
    return Platform(name, genre, (), (field,), speaker, skips=_is_automatic)


def choose(
    wanted: str | None, present: Sequence[str], wordy: Sequence[str], prose: set[str]
) -> str:
    """The wanted field, else one with a usual name, else the only one that can be the text."""
    for name in [plain(wanted)] if wanted else USUAL_NAMES:
        if name in present:
            return name
    possible = [name for name in wordy if may_hold_messages(name)]
    if not wanted and len(possible) == 1 and (len(wordy) == 1 or possible[0] in prose):
        return possible[0]
    if not wordy:
        raise NoText("has no field that holds text.")
    problem = f"has no field {wanted}" if wanted else "has no field with a usual name for text"
    if not wanted and not possible:
        problem = "seems to hold names or settings, not messages"
    likeliest = sorted(wordy, key=lambda name: name not in prose)
    raise Unreadable(f"{problem}. Choose with --field: {', '.join(likeliest[:20])}.")


def may_hold_messages(name: str) -> bool:
    return name not in _SPEAKERS and not _ABOUT_THE_TEXT.fullmatch(name)


def is_wordy(value: str) -> bool:
    """Whether a value is more than a number, a date, a flag or an address."""
    has_word = re.search(r"[^\W\d_]{2}", value) and plain(value) not in ("true", "false")
    return bool(has_word) and not re.fullmatch(r"\S+@\S+\.\w+|\w+://\S+", value.strip()[:500])


def is_prose(value: str) -> bool:
    """Whether a wordy value reads like a message, rather than a name or a label."""
    return value.count(" ") >= 2 and not value.startswith(("<", "&lt;"))


def _is_automatic(entry: Entry) -> bool:
    """Whether a bot or the system wrote it."""
    telling = _telling(tuple(entry))
    return bool(telling) and any(_shows_automatic(entry, key) for key in telling)


def _shows_automatic(entry: Entry, key: str) -> bool:
    if key in PEOPLE:
        person = entry[key] if isinstance(entry[key], dict) else {}
        return any(_is_on(person[it]) for it in _telling(tuple(person)) if _FLAG.fullmatch(it))
    if key not in _KINDS:
        return bool(entry[key]) if key == "bot_id" else _is_on(entry[key])
    kind = plain(as_text(entry[key]))
    if kind.isdigit() and find(entry, "author.id") is not None:
        return kind not in _DISCORD_MESSAGE_TYPES
    return bool(_SYSTEM_KINDS.fullmatch(kind))


def _is_on(flag: object) -> bool:
    return plain(as_text(flag)) in ("true", "1", "yes")


@lru_cache(maxsize=256)
def _telling(keys: tuple[str, ...]) -> list[str]:
    """The fields that may show an entry to be automatic."""
    return [key for key in keys if key in (*PEOPLE, *_KINDS, "bot_id") or _FLAG.fullmatch(key)]
