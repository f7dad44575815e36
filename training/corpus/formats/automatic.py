"""Whether a bot or the system wrote an entry of no known platform."""

import re
from functools import lru_cache

from training.corpus.formats.columns import PEOPLE
from training.corpus.formats.entries import Entry, as_text, find
from training.corpus.formats.platforms import discord
from training.corpus.options import plain

_FLAG = re.compile(r"((author|user|from|sender)[._ ]?)?(is[_ ]?)?(bot|system)")
_KINDS = ("type", "subtype", "role")
_SYSTEM_KINDS = re.compile(
    r"system|service|bot|bot_message|call|recipient(add|remove)|guildmemberjoin|threadcreated"
    r"|channel(pinnedmessage|namechange|iconchange)|(channel|group)_\w+|pinned_item"
)


def is_automatic(entry: Entry) -> bool:
    telling = _telling(tuple(entry))
    return bool(telling) and any(_shows_automatic(entry, key) for key in telling)


def _shows_automatic(entry: Entry, key: str) -> bool:
    if key in PEOPLE:
        if not isinstance(person := entry[key], dict):
            return False
        return any(_is_on(person[it]) for it in _telling(tuple(person)) if _FLAG.fullmatch(it))
    if key not in _KINDS:
        return bool(entry[key]) if key == "bot_id" else _is_on(entry[key])
    kind = plain(as_text(entry[key]))
    if kind.isdigit() and find(entry, "author.id") is not None:
        return kind not in discord.SAID
    return bool(_SYSTEM_KINDS.fullmatch(kind))


def _is_on(flag: object) -> bool:
    return plain(as_text(flag)) in ("true", "1", "yes")


@lru_cache(maxsize=256)
def _telling(keys: tuple[str, ...]) -> list[str]:
    """The fields that may show an entry to be automatic."""
    return [key for key in keys if key in (*PEOPLE, *_KINDS, "bot_id") or _FLAG.fullmatch(key)]
