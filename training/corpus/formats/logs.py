"""Chats saved as text. Each kind is a description of its lines."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass

from engine.models.records import Layout
from training.corpus.formats import markup, stamps, whatsapp
from training.corpus.formats.platforms import DISCORD_NOTICES, DISCORD_POLICY
from training.corpus.formats.reading import Genre, Message, Opener, Reading
from training.corpus.formats.scripts import NAME, are_people


@dataclass(frozen=True)
class _Log:
    name: str
    entry: re.Pattern[str]
    """Matches a line that begins a message or a notice. A message has a `speaker`, then a text."""
    spoken: float
    """The least share of the entries that are messages."""
    wraps: bool = False
    """Whether other lines belong to the entry above them."""
    unmark: Callable[[str], str] = str
    heading: str = ""
    """What it begins with."""
    remark: str = ""


def _without_discord_extras(text: str) -> str:
    text = _EXTRAS.split(text)[0]
    return "" if re.fullmatch(DISCORD_NOTICES, text.strip()) else markup.discord(text)


_NICK = r"[ ~&@%+]?(?P<speaker>[^\s<>/=*:-][^\t<>=]{0,39})"
_EXTRAS = re.compile(r"(?m)^(?:\{(?:Attachments|Embed|Stickers|Reactions|Forwarded.*)\}|={20,})$")
_LOGS = (
    _Log(
        "Discord chat",
        re.compile(r"\[(?=[^\]]*\d[:.]\d\d)[^\]]{8,40}\] (?P<speaker>.+?)(?: \(pinned\))?$"),
        spoken=1,
        wraps=True,
        unmark=_without_discord_extras,
        heading=r"={20,}\nGuild: ",
        remark=DISCORD_POLICY,
    ),
    _Log(
        "IRC log",
        re.compile(
            rf"(?:{stamps.ANY}\s+|(?=< ?\S+>))<{_NICK}>(?:\s|$)(?!.*</\w+>$)|{stamps.ANY}\s"
            r"|(?:-{2,3}|\*{1,4}|={3}|-!-|-->|<--)\s|Session \w+:"
        ),
        spoken=0.02,
    ),
    _Log("IRC log", re.compile(rf"{stamps.DATE} {stamps.TIME}\t(?:{_NICK}|\W*?)\t"), spoken=0.02),
    _Log("WhatsApp chat", whatsapp.ENTRY, spoken=0.1, wraps=True, unmark=whatsapp.written),
    _Log(
        "chat log",
        re.compile(rf"{stamps.ANY}\s+(?:- )?(?:(?P<speaker>{NAME}|\w[\w.-]*): )?"),
        spoken=0.6,
        wraps=True,
    ),
)


def read(open_text: Opener, head: str) -> Reading | None:
    sample = [line for line in head.split("\n", 500)[:500] if line.strip()]
    for log in _LOGS:
        if re.match(log.heading, head.lstrip()) and _fits(log, sample):
            messages = _messages(log, open_text())
            return Reading(log.name, Layout.LINES, messages, Genre.CHAT, log.remark)
    return None


def _fits(log: _Log, sample: Sequence[str]) -> bool:
    entries = [entry for line in sample if (entry := log.entry.match(line.lstrip()))]
    speakers = [entry["speaker"] for entry in entries if entry["speaker"]]
    if not speakers or len(speakers) < log.spoken * len(entries) or not are_people(speakers):
        return False
    from_the_top = log.wraps and len(entries) > 1 and any(map(log.entry.match, sample[:3]))
    return bool(log.heading) or len(entries) > (0.02 if from_the_top else 0.7) * len(sample)


def _messages(log: _Log, lines: Iterable[str]) -> Iterator[Message]:
    for speaker, parts in _entries(log, lines):
        yield speaker, log.unmark("\n".join(parts).strip()) if speaker else ""


def _entries(log: _Log, lines: Iterable[str]) -> Iterator[tuple[str, list[str]]]:
    speaker, parts = "", list[str]()
    for line in lines:
        if entry := log.entry.match(line.lstrip(" \ufeff")):
            if parts:
                yield speaker, parts
            speaker, parts = entry["speaker"] or "", [entry.string[entry.end() :].rstrip()]
        elif log.wraps and parts:
            parts.append(line.rstrip())
    yield speaker, parts
