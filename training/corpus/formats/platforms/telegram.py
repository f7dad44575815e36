"""Telegram Desktop's export."""

from training.corpus.formats.descriptions import Folder, Schema, Unread
from training.corpus.formats.reading import Genre

_ITSELF = ("user777000", 777000)  # sends the login codes

FILES = (
    Folder(
        "Telegram",
        r"result\.json",
        beside=r"(chats|contacts|files|photos|profile_pictures|stickers|\w+_(files|messages))/.*",
    ),
    Schema(
        "Telegram chat",
        Genre.CHAT,
        marks=("from_id text date", "text_entities text", "id type date from text ../messages"),
        texts=("text",),
        speaker=("from",),
        account=("from_id",),
        skips=lambda it: (
            it.get("type") == "service"
            or "forwarded_from" in it
            or "via_bot" in it
            or it.get("from_id") in _ITSELF
        ),
    ),
    Unread(
        r'class="message (?:default|service)',
        "Telegram's HTML export. Export it again as JSON.",
        is_page=True,
    ),
)
