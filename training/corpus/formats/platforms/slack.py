"""Slack's workspace export."""

import json
import re

from training.corpus.formats import markup
from training.corpus.formats.descriptions import Folder, Schema
from training.corpus.formats.entries import texts_of
from training.corpus.formats.reading import Genre, People

_TAG = re.compile(r"<([@#!]?)([^<>|]*)(?:\|@?([^<>]*))?>")
_SAID = (None, "thread_broadcast", "me_message", "file_share")


def _people(users: bytes) -> People:
    names = ("profile.display_name", "real_name", "name")
    try:
        return {user["id"]: texts_of(user, names) for user in json.loads(users)}
    except (LookupError, TypeError, AttributeError, RecursionError, ValueError):
        raise ValueError("its list of users is damaged") from None


def _unmarked(text: str, people: People) -> str:
    def spell(tag: re.Match[str]) -> str:
        sign, target, label = tag.groups("")
        if not sign:
            return f"{label} <{target}>" if label and label not in target else f"<{target}>"
        name = (people.get(target) or [label])[0] or (target if sign == "!" else "")
        return name and ("#" if sign == "#" else "@") + name

    spelt = _TAG.sub(spell, text) if "<" in text else text
    return markup.chat_markdown(markup.without_entities(spelt))


FILES = (
    Folder(
        "Slack",
        r"[^/]+/\d{4}-\d\d-\d\d\.json",
        beside=r"(users|channels)\.json",
        people=("users.json", _people),
    ),
    Schema(
        "Slack export",
        Genre.CHAT,
        marks=("type ts text user", "type ts text subtype", "type ts text bot_id"),
        texts=("text",),
        speaker=("user_profile.display_name", "user_profile.real_name", "user"),
        account=("user",),
        skips=lambda it: (
            it.get("subtype") not in _SAID or it.get("bot_id") or it.get("user") == "USLACKBOT"
        ),
        unmark=_unmarked,
    ),
)
