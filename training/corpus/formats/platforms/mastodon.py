"""Mastodon: its archive, and its API."""

import re

from training.corpus.formats import html_text
from training.corpus.formats.descriptions import Folder, Schema
from training.corpus.formats.entries import Entry
from training.corpus.formats.reading import Genre


def _is_addressed_to_all(post: Entry) -> bool:
    audience = str([post.get("to"), post.get("cc")])
    return bool(re.search(r"(?:activitystreams#|'as:|')Public'", audience))


def _own_words(html: str, _people: object) -> str:
    return html_text.paragraphs(html_text.parse(html), "blockquote, .quote-inline, script, style")


FILES = (
    Folder("Mastodon", r"outbox\.json", beside=r"(actor|likes|bookmarks)\.json"),
    Schema(
        "Mastodon posts",
        Genre.POSTS,
        marks=("attributedto content", "content ../actor ../object"),
        texts=("content",),
        skips=lambda it: it.get("../type") == "Announce",
        is_public=_is_addressed_to_all,
        unmark=_own_words,
    ),
    Schema(
        "Mastodon posts",
        Genre.POSTS,
        marks=("visibility content account",),
        texts=("content",),
        speaker=("account.username", "account.display_name"),
        account=("account.url",),
        skips=lambda it: it.get("reblog"),
        is_public=lambda it: it.get("visibility") in ("public", "unlisted"),
        unmark=_own_words,
    ),
)
