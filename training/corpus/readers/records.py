"""What tables and JSON share: which field holds the text, and which entries are messages."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence

from training.corpus.readers.reading import NoText, Unreadable

Entry = Mapping[str, str]
"""Values by field name, as `plain` spells it. Nested fields have dotted names."""

USUAL_NAMES = ("text", "content", "contents", "message", "body", "quote")
_FLAG = re.compile(r"((author|user|from|sender)[._ ]?)?(is[_ ]?)?(bot|system)|bot_id")
_ABOUT_THE_TEXT = re.compile(r"author|user(name)?|sender|speaker|from|id|date|time(stamp)?|type")
_KIND = ("type", "subtype", "role")
_SYSTEM_KINDS = re.compile(
    r"system|service|bot|bot_message|call|recipient(add|remove)|guildmemberjoin|threadcreated"
    r"|channel(pinnedmessage|namechange|iconchange)|(channel|group)_\w+|pinned_item"
)
_DISCORD_MESSAGE_TYPES = ("0", "19")  # a plain message, and a reply


def plain(name: str) -> str:
    return name.strip().casefold()


def choose_field(wanted: str | None, present: Sequence[str], wordy: Sequence[str]) -> str:
    """The wanted field, else one with a usual name, else the only `wordy` one."""
    for name in [plain(wanted)] if wanted else USUAL_NAMES:
        if name in present:
            return name
    if not wanted and len(wordy) == 1 and not _ABOUT_THE_TEXT.fullmatch(wordy[0]):
        return wordy[0]
    if not wordy:
        raise NoText("has no field that holds text.")
    problem = f"has no field {wanted}" if wanted else "has no field with a usual name for text"
    raise Unreadable(f"{problem}. Choose with --field: {', '.join(wordy[:20])}.")


def is_wordy(value: str) -> bool:
    """Whether a value is more than a number, a date or a flag."""
    return bool(re.search(r"[^\W\d_]{2}", value)) and plain(value) not in ("true", "false")


def messages(entries: Iterable[Entry], field: str, where: Sequence[str]) -> Iterator[str]:
    """Each entry's text, or an empty one where it is a bot's, the system's, or not selected."""
    allowed = defaultdict(set)
    for condition in where:
        name, _, value = condition.partition("=")
        allowed[plain(name)].add(plain(value))
    unseen, names = set(allowed), dict[str, None]()
    roles: dict[tuple[str, ...], tuple[list[str], dict[str, list[str]]]] = {}
    for entry in entries:
        if (shape := tuple(entry)) not in roles:
            # `author` and `name` both mean `author.name`.
            tested = {n: [k for k in shape if k == n or n in k.split(".")] for n in allowed}
            roles[shape] = [key for key in shape if key in _KIND or _FLAG.fullmatch(key)], tested
            unseen -= {name for name, keys in tested.items() if keys}
            names |= dict.fromkeys(shape)
        marks, tested = roles[shape]
        skipped = (marks and any(_is_automatic(entry, key) for key in marks)) or not all(
            any(plain(entry[key]) in allowed[name] for key in keys) for name, keys in tested.items()
        )
        yield "" if skipped else entry.get(field, "")
    if unseen and names:
        raise Unreadable(
            f"has no field {min(unseen)} for --where. It has: {', '.join([*names][:20])}."
        )


def _is_automatic(entry: Entry, key: str) -> bool:
    value = plain(entry[key])
    if key not in _KIND:
        return bool(value) if key == "bot_id" else value in ("true", "1", "yes")
    if value.isdigit() and "author.id" in entry:
        return value not in _DISCORD_MESSAGE_TYPES
    return bool(_SYSTEM_KINDS.fullmatch(value))
