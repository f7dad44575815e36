"""Reddit: dumps, threads, and a user's own export."""

import re
from collections.abc import Iterable, Iterator

from training.corpus.formats import markup
from training.corpus.formats.descriptions import Folder, Schema
from training.corpus.formats.entries import Entry, find
from training.corpus.formats.reading import Genre

_QUOTED = re.compile(r"^ *>(?!!).*(?:\n.+)*\n*", re.MULTILINE)  # to the paragraph's end
_SPOILER = re.compile(r">!.+?(?:!<|$)", re.MULTILINE)
_MARKS = re.compile(r"!\[\w+\]\([^()]*\)|\u200b|\^(?=[\w(])|^[*-] ", re.MULTILINE)


def _unmarked(text: str, _people: object) -> str:
    text = markup.without_entities(markup.without_entities(text))  # dumps escape twice
    text = markup.without_spoilers(_QUOTED.sub("", text), _SPOILER)
    return markup.chat_markdown(_MARKS.sub("", text))


def _with_replies(entries: Iterable[Entry]) -> Iterator[Entry]:
    for entry in entries:
        yield entry
        if isinstance(replies := find(entry, "replies.data.children"), list):
            inner = (reply.get("data") for reply in replies if isinstance(reply, dict))
            yield from _with_replies(it for it in inner if isinstance(it, dict))


FILES = (
    Folder(
        "Reddit",
        r"(comments|posts)\.csv",
        beside=r"(checkfile|statistics|chat_history|(post|comment)_(votes|headers))\.csv",
    ),
    Schema(
        "Reddit posts",
        Genre.CHAT,  # nor does an export show which subreddits were private
        marks=("subreddit body", "subreddit title", "permalink thread_id subject body"),
        texts=("title", "selftext|body"),
        speaker=("author",),
        skips=lambda it: it.get("author") == "AutoModerator",
        is_public=lambda it: it.get("subreddit_type") != "private" and "subject" not in it,
        notices=r"\[ ?(?:deleted|removed|Removed by \w+)(?: by user)? ?\]",
        decode=lambda text: "" if text == "[deleted]" else text,
        unmark=_unmarked,
        arrange=_with_replies,
    ),
)
