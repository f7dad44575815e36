"""Discord: its data package, and what DiscordChatExporter and others take through its API."""

import re

from training.corpus.formats import markup
from training.corpus.formats.descriptions import Folder, Log, Schema, Unread
from training.corpus.formats.entries import first_text
from training.corpus.formats.reading import Genre

SAID = (None, "Default", "Reply", 0, 19, "0", "19")
"""The types of message that a person wrote."""
_POLICY = (
    "This file was taken through Discord's API, and Discord's Developer Policy requires its "
    "permission to train on such messages."
)
_NOTICES = (
    r"(?:Joined the server|Pinned a message|Started a (?:thread|call(?: that lasted .+)?)"
    r"|(?:Added|Removed) (?:a recipient|.+ (?:to|from) the group)|Left the group"
    r"|Changed the channel (?:name|icon))\.|Changed the channel name: .+"
)
_ID = re.compile(r" ?<(?:@[!&]?|#|t:|/[\w -]+:)\d+(?::\w)?>")
_SPOILER = re.compile(r"(?s)\|\|.+?\|\|")
_EXTRAS = re.compile(r"(?m)^(?:\{(?:Attachments|Embed|Stickers|Reactions|Forwarded.*)\}|={20,})$")


def _unmarked(text: str, _people: object = None) -> str:
    text = markup.without_spoilers(text, _SPOILER) if "||" in text else text
    return markup.chat_markdown(_ID.sub("", text) if "<" in text else text)


def _without_extras(text: str) -> str:
    text = _EXTRAS.split(text)[0]
    return "" if re.fullmatch(_NOTICES, text.strip()) else _unmarked(text)


FILES = (
    Folder(
        "Discord",
        r"([^/]+/)?c?\d+/messages\.(csv|json)",
        beside=r"([^/]+/)?(c?\d+/channel|index|user)\.json",
    ),
    Schema(
        "Discord data package",
        Genre.CHAT,
        marks=("id timestamp contents attachments",),
        texts=("contents",),
        unmark=_unmarked,
    ),
    Schema(
        "Discord chat",
        Genre.CHAT,
        marks=(
            "authorid date content",
            "author date content attachments reactions",
            "author content ../guild",
            "author content timestamp ispinned",
            "author content timestamp embeds",
            "author content timestamp channel_id",
        ),
        texts=("content",),
        speaker=(
            "author.name",
            "author.username",
            "author",
            "author.nickname",
            "author.global_name",
        ),
        account=("author.id", "authorid", "author id", "author_id"),
        skips=lambda it: (
            it.get("type") not in SAID or first_text(it, ("author.isbot", "author.bot")) == "True"
        ),
        notices=_NOTICES,
        unmark=_unmarked,
        remark=_POLICY,
    ),
    Log(
        "Discord chat",
        r"\[(?=[^\]]*\d[:.]\d\d)[^\]]{8,40}\] (?P<speaker>.+?)"
        r"(?: \(id=(?P<id>\d+)\).*| \(pinned\))?$",
        unmark=_without_extras,
        opening=r"={20,}\nGuild: |(?:.*\n){0,9}?\[.*\] .* \(id=\d{17,20}\)",
        remark=_POLICY,
    ),
    Unread(r'class="chatlog', "DiscordChatExporter's HTML. Export it again as JSON.", is_page=True),
)
