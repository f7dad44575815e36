"""Messenger's and Instagram's exports."""

import unicodedata
from collections.abc import Iterable, Iterator
from difflib import SequenceMatcher

from training.corpus.cleaning import clean
from training.corpus.formats.descriptions import Folder, Schema, Unread
from training.corpus.formats.entries import Entry, as_text
from training.corpus.formats.reading import Genre

_THREADS = "inbox|archived_threads|filtered_threads|message_requests|e2ee_cutover"
_EDITED, _EDITED_WITHIN = " (edited)", 20  # messages
_NAME = r"(?:You|[^\Wa-z]\S*(?: [^\Wa-z]\S*){0,3})"
_NOTICES = (
    r"(?:.{1,60} )?(?:[Rr]eacted \S{1,12} to your message|[Ll]iked a message)\.?"
    rf"|{_NAME} (?:sent (?:an attachment|a (?:photo|video|sticker|link|GIF.*|voice message"
    r"|(?:live )?location)|\d+ photos)|shared a (?:story|post|reel)|unsent a message"
    r"|missed (?:your|a) (?:video )?(?:call|chat)(?: from .+| with .+)?"
    r"|(?:started|joined) (?:a|an|the) (?:video |audio )?(?:call|chat)|(?:left|created) the group"
    r"|(?:added|removed) .+ (?:to|from) the group|named the group .+|pinned a message"
    r"|(?:set|cleared|changed) (?:the|your|his|her|their)(?: own)? "
    r"(?:nickname|emoji|quick reaction|(?:chat )?theme|group photo).*"
    r"|created a poll: .+|voted for .+ in the poll.*)\."
    r"|(?:The video (?:call|chat) ended|You are now connected on Messenger)\.?"
    r"|Du hast einen Anhang gesendet\.|Vous avez envoyé une pièce jointe\."
    r"|Enviaste un archivo adjunto\.|Você enviou um anexo\."
)


def mended(text: str) -> str:
    """Each byte of UTF-8 is written as a character."""
    if text.isascii():
        return text
    try:
        return unicodedata.normalize("NFC", text).encode("latin-1").decode()
    except UnicodeError:
        return text


def _is_event(entry: Entry) -> bool:
    """In any language, the line that stands for an attachment begins with its sender's name."""
    first_name = as_text(entry.get("sender_name")).partition(" ")[0]
    has_media = not entry.keys().isdisjoint(("share", "photos", "videos", "audio_files", "sticker"))
    return bool(
        entry.get("type") in ("Call", "Subscribe", "Unsubscribe", "placeholder", "admin")
        or entry.get("is_unsent")
        or entry.get("isunsent")
        or "call_duration" in entry
        or (has_media and as_text(entry.get("content")).startswith(f"{first_name} "))
    )


def _without_drafts(entries: Iterable[Entry]) -> Iterator[Entry]:
    """The newest come first, so what a message was before it was edited comes soon after it."""
    edits: dict[str, tuple[int, str]] = {}  # each sender's last
    for at, entry in enumerate(entries):
        text = as_text(entry.get("content"))
        if not (edits or text.endswith(_EDITED)):
            yield entry
            continue
        sender, words = clean(mended(as_text(entry.get("sender_name")))), text.removesuffix(_EDITED)
        edits = {who: edit for who, edit in edits.items() if at - edit[0] <= _EDITED_WITHIN}
        is_draft = sender in edits and SequenceMatcher(None, words, edits[sender][1]).ratio() > 0.6
        if is_draft:
            del edits[sender]
        if words != text:
            edits[sender] = at, words
        yield {} if is_draft else {**entry, "content": words}


FILES = (
    Folder(
        "Messenger or Instagram",
        rf"(your_\w+/)?(messages/)?({_THREADS})/[^/]+/message(_\d+)?\.(json|html)",
    ),
    Folder("Messenger", r"message_\d+\.json", beside=r"(files|photos|videos|audio)/.*"),
    Schema(
        "Messenger or Instagram chat",
        Genre.CHAT,
        marks=(
            "sender_name timestamp_ms",
            "sender_name content ../participants",
            "sendername text ../participants",
            "sender created_at ../conversation",
        ),
        texts=("content|text",),
        speaker=("sender_name", "sendername", "sender"),
        skips=_is_event,
        notices=_NOTICES,
        decode=mended,
        arrange=_without_drafts,
    ),
    Unread(
        r'class="[^"]*\b(?:_a6-[gh]|_3-96 _2let)\b',
        "Messenger's or Instagram's HTML. Export it again as JSON.",
        is_page=True,
    ),
)
