"""Files that would train into junk: what each is, and what to bring instead."""

import re

from training.corpus.errors import NoText
from training.corpus.formats import platforms
from training.corpus.formats.descriptions import Unread

_AS_TABLE = "Save its text as CSV or JSON Lines."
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
_TEXTS = (
    Unread(rf"From \S+ .*\d{{4}}.*\n(?:{_HEADER}){{2}}", f"an mbox mailbox. {_AS_TABLE}"),
    Unread(rf"(?:{_HEADER})+?(?i:Message-ID|MIME-Version): ", f"an e-mail. {_AS_TABLE}"),
    Unread(
        r'\{\s*"state_size":|"?\[\s*\[\s*\[\s*\\?"___BEGIN__',
        "a markovify model. Bring the text that it was made from.",
    ),
    Unread(r"BEGIN:VCARD", "a vCard of contacts, and holds no messages. Bring a chat's export."),
    Unread(r"BEGIN:VCALENDAR", f"an iCalendar file. {_AS_TABLE}"),
    *platforms.described(Unread),
)


def check_binary(data: bytes) -> None:
    for signature, what in _BINARY.items():
        if re.match(signature, data):
            raise NoText(f"is {what}")


def check_head(head: str) -> None:
    for unread in _TEXTS:
        if not unread.is_page and re.match(unread.sign, head.lstrip()[:8192]):
            raise NoText(f"is {unread.what}")


def check_page(html: str) -> None:
    for unread in _TEXTS:
        if unread.is_page and re.search(unread.sign, html):
            raise NoText(f"is {unread.what}")
