"""Files that would train into junk: what each is, and what to bring instead."""

import re
from collections.abc import Sequence

from training.corpus.formats import stamps
from training.corpus.formats.reading import NoText, Unreadable

_AS_TABLE = "Save its text as CSV or JSON Lines."
_AS_JSON = "Export it again, choosing JSON."
_BINARY = {
    rb"PAR1[\x00-\x1f]": f"a Parquet table. {_AS_TABLE}",
    rb"ARROW1\x00": f"an Arrow table. {_AS_TABLE}",
    rb"SQLite format 3\x00": f"an SQLite database. {_AS_TABLE}",
    rb"\x28\xb5\x2f\xfd": "packed with Zstandard. Unpack it first: zstd -d --long=31 FILE",
    rb"7z\xbc\xaf": "a 7-Zip archive. Unpack it first.",
    rb"Rar!\x1a": "a RAR archive. Unpack it first.",
    rb"(?s).{60}BOOKMOBI": "a Kindle book. Convert it to EPUB.",
    rb"!BDN.{4}SM": f"an Outlook mailbox. {_AS_TABLE}",
}
_HEADER = r"[\w-]+: .*\n(?:[ \t].*\n)*"
_TEXT = {
    rf"From \S+ .*\d{{4}}.*\n(?:{_HEADER}){{2}}": f"an mbox mailbox. {_AS_TABLE}",
    rf"(?:{_HEADER})+?(?i:Message-ID|MIME-Version): ": f"an e-mail. {_AS_TABLE}",
    r'\{\s*"state_size":|"?\[\s*\[\s*\[\s*\\?"___BEGIN__': (
        "a markovify model. Bring the text that it was made from."
    ),
    r"BEGIN:VCARD": "a vCard of contacts, and holds no messages. Bring a chat's export.",
    r"BEGIN:VCALENDAR": f"an iCalendar file. {_AS_TABLE}",
    r"window\.YTD\.(?!tweets?\.)": (
        "a part of a Twitter/X archive that is not your public posts. Bring data/tweets.js."
    ),
}
_PAGES = {
    r'class="chatlog': f"DiscordChatExporter's HTML. {_AS_JSON}",
    r'class="message (?:default|service)': f"Telegram's HTML export. {_AS_JSON}",
    r'class="[^"]*\b(?:_a6-[gh]|_3-96 _2let)\b': f"Messenger's or Instagram's HTML. {_AS_JSON}",
}
_STAMPED = re.compile(
    rf"\u200e?(?:{stamps.ANY}(?!\w)|[\[(]?(?:{stamps.DATE_AND_TIME}"
    r"|\d{4}[./-]\d\d[./-]\d\d|\d\d?[./-]\d\d?[./-]\d\d(?:\d\d)?\b|1\d{9}(?:\d{3})?\b))"
)
_VERSE = re.compile(stamps.VERSE)
_MARKUP = re.compile(r"</?[A-Za-z!?][^<>]*>$|<[A-Za-z!?].*(?:</[\w:-]+|/)>$|\\[a-z]+[{\[]")


def check_binary(data: bytes) -> None:
    for signature, what in _BINARY.items():
        if re.match(signature, data):
            raise NoText(f"is {what}")


def check_head(head: str) -> None:
    for signature, what in _TEXT.items():
        if re.match(signature, head.lstrip()[:8192]):
            raise NoText(f"is {what}")


def check_page(html: str) -> None:
    for signature, what in _PAGES.items():
        if re.search(signature, html):
            raise NoText(f"is {what}")


def check_plain(sample: Sequence[str]) -> None:
    """Stop at text that no reader knew, but that is not plain either."""
    lines = list(filter(None, sample))
    lines = lines[:: len(lines) // 1000 * 2 + 1]  # an odd step, since times and words may alternate
    stamped = sum(map(bool, map(_STAMPED.match, lines)))
    if 2 * stamped >= max(4, len(lines)) and not any(map(_VERSE.match, sample)):
        problem = "begin with a timestamp, but it is no chat or subtitle format that is read"
    elif 2 * sum(map(bool, map(_MARKUP.match, lines))) > len(lines):
        problem = "are markup, but not HTML or MediaWiki XML"
    else:
        return
    raise Unreadable(
        f"is not plain text: most of its lines {problem}. Bring only the words, as text, CSV or "
        "JSON, or add --split lines to learn it as it is."
    )
