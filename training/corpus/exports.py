"""Exports that are many files: which of them hold messages.

The others are settings, contacts, attachments and other people's posts, and are never opened.
"""

import json
import re
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Set
from dataclasses import dataclass

Read = Callable[[str], bytes]
"""Gives the bytes of the file at a path."""


@dataclass(frozen=True)
class Export:
    name: str
    platform: str
    messages: Set[str]  # paths
    others: Set[str]
    people: Mapping[str, str]  # names by id


@dataclass(frozen=True)
class _Plan:
    """Patterns for paths, from the export's top folder."""

    platform: str
    messages: str
    beside: str = ""  # a file that must be there too
    people: str = ""  # the list of users
    attached: bytes = b""  # where only the files that the messages name are the export's


_THREADS = "inbox|archived_threads|filtered_threads|message_requests|e2ee_cutover"
_PLANS = (
    _Plan(
        "Discord",
        r"([^/]+/)?c?\d+/messages\.(csv|json)",
        beside=r"([^/]+/)?(c?\d+/channel|index|user)\.json",
    ),
    _Plan(
        "Slack",
        r"[^/]+/\d{4}-\d\d-\d\d\.json",
        beside=r"(users|channels)\.json",
        people="users.json",
    ),
    _Plan(
        "Messenger or Instagram",
        rf"(your_\w+/)?(messages/)?({_THREADS})/[^/]+/message(_\d+)?\.(json|html)",
    ),
    _Plan("Messenger", r"message_\d+\.json", beside=r"(files|photos|videos|audio)/.*"),
    _Plan(
        "Telegram",
        r"result\.json",
        beside=r"(chats|contacts|files|photos|profile_pictures|stickers|\w+_(files|messages))/.*",
    ),
    _Plan(
        "WhatsApp",
        r"(_chat|[^/]*WhatsApp[^/]*)\.txt",
        attached=rb": (?:\xe2\x80[\x8e\x8f])?([^:\n]+?\.\w{2,5})(?:>| \()",
    ),
    _Plan(
        "Twitter/X",
        r"(data/)?(tweets?(-part\d+)?|js/tweets/\d+_\d+)\.js",
        beside=r"Your archive\.html|(data/)?(account|manifest|profile|js/tweet_index)\.js",
    ),
    _Plan("Mastodon", r"outbox\.json", beside=r"(actor|likes|bookmarks)\.json"),
    _Plan(
        "Reddit",
        r"(comments|posts)\.csv",
        beside=r"(checkfile|statistics|chat_history|(post|comment)_(votes|headers))\.csv",
    ),
)


def exports_among(paths: Collection[str], read: Read) -> Iterator[Export]:
    claimed: set[str] = set()
    for plan in _PLANS:
        candidates = _by_top_folder(plan.messages, paths)
        confirmed = _by_top_folder(plan.beside, paths) if plan.beside else candidates
        for top, messages in candidates.items():
            if top in confirmed and claimed.isdisjoint(messages):
                claimed |= messages
                files = {path for path in paths if path.startswith(top)}
                if plan.attached and files != messages:
                    files &= messages | _attachments(plan.attached, top, map(read, messages))
                if files != messages or not plan.attached:  # a lone chat is only a file
                    people = _people(read(top + plan.people)) if top + plan.people in files else {}
                    name = top.rstrip("/") or min(messages).partition("/")[0]
                    yield Export(name, plan.platform, messages, files - messages, people)


def _attachments(pattern: bytes, top: str, chats: Iterable[bytes]) -> set[str]:
    names = (name for chat in chats for name in re.findall(pattern, chat))
    return {top + name.decode(errors="replace") for name in names}


def _by_top_folder(pattern: str, paths: Collection[str]) -> dict[str, set[str]]:
    matcher = re.compile(rf"((?:[^/]*/)*?)(?:{pattern})", re.IGNORECASE)
    found: dict[str, set[str]] = {}
    for match in filter(None, map(matcher.fullmatch, paths)):
        found.setdefault(match[1], set()).add(match[0])
    return found


def _people(users: bytes) -> dict[str, str]:
    try:
        return {
            user["id"]: str(
                user.get("profile", {}).get("display_name") or user.get("real_name") or user["name"]
            )
            for user in json.loads(users)
        }
    except (LookupError, TypeError, AttributeError, RecursionError, ValueError):
        raise ValueError("its list of users is damaged") from None
