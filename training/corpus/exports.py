"""Exports that are many files: which of them hold messages.

The others are settings, contacts, attachments and other people's posts, and are never opened.
"""

import re
from collections.abc import Callable, Collection, Iterable, Iterator

from training.corpus.formats import platforms
from training.corpus.formats.descriptions import Folder
from training.corpus.formats.reading import Export, People

Read = Callable[[str], bytes]
"""Gives the bytes of the file at a path."""


def exports_among(paths: Collection[str], read: Read) -> Iterator[Export]:
    claimed: set[str] = set()
    for plan in platforms.described(Folder):
        candidates = _by_top_folder(plan.messages, paths)
        confirmed = _by_top_folder(plan.beside, paths) if plan.beside else candidates
        for top, messages in candidates.items():
            if top in confirmed and claimed.isdisjoint(messages):
                claimed |= messages
                files = {path for path in paths if path.startswith(top)}
                if plan.attached and files != messages:
                    files &= messages | _attachments(plan.attached, top, map(read, messages))
                if files != messages or not plan.attached:  # a lone chat is only a file
                    people = _people(plan, top, files, read)
                    name = top.rstrip("/") or min(messages).partition("/")[0]
                    yield Export(name, plan.platform, messages, files - messages, people)


def _people(plan: Folder, top: str, files: Collection[str], read: Read) -> People:
    if not (plan.people and top + plan.people[0] in files):
        return {}
    return plan.people[1](read(top + plan.people[0]))


def _attachments(pattern: bytes, top: str, chats: Iterable[bytes]) -> set[str]:
    names = (name for chat in chats for name in re.findall(pattern, chat))
    return {top + name.decode(errors="replace") for name in names}


def _by_top_folder(pattern: str, paths: Collection[str]) -> dict[str, set[str]]:
    matcher = re.compile(rf"((?:[^/]*/)*?)(?:{pattern})", re.IGNORECASE)
    found: dict[str, set[str]] = {}
    for match in filter(None, map(matcher.fullmatch, paths)):
        found.setdefault(match[1], set()).add(match[0])
    return found
