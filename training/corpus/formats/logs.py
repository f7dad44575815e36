"""Chats saved as text: any log of times, names and what was said."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain

from engine.models.records import Layout
from training.corpus.cleaning import composed
from training.corpus.errors import Unreadable
from training.corpus.formats import labels, platforms, stamps
from training.corpus.formats.descriptions import Log
from training.corpus.formats.reading import Account, File, Genre, Label, Message, Reading

_TOP = 150  # lines
_END = "\n\n"  # which no line can be
_PLACEHOLDER = re.compile(
    r"\[[^\W\d]{2,14}(?: \w+)?\]|☎.*"  # LINE's
    r"|(?:사진|동영상|이모티콘|음성메시지)(?: \d+장)?|삭제된 메시지입니다\."  # KakaoTalk's
    r'|(?:Reacted to|Removed a .{1,8} reaction from) ".*'  # Zoom's
)
_DECORATION = re.compile(r'\((?:이모티콘|emoticon_)[^()]*\)|\AReplying to ".*"\n')
_BETWEEN_MESSAGES = re.compile(
    rf"[\W_]*(?:[^\W\d]{{2,9}},? )?{stamps.FULL_DATE}\W{{0,3}}(?:[^\W\d]{{1,9}})?[\W_]*"  # a day
    rf"|{stamps.ANY}"
    r"|.*님(?:이 들어왔|이 나갔|을 초대하였|을 내보냈)습니다\."  # KakaoTalk's comings and goings
)


def _typed(text: str) -> str:
    """LINE puts a message of several lines in quotes."""
    if "\n" in text and text[0] == text[-1] == '"':
        text = text[1:-1].replace('""', '"')
    return "" if _PLACEHOLDER.fullmatch(text) else _DECORATION.sub("", text)


_NICK = r"[ ~&@%+]?(?P<speaker>[^\s<>/=*:-][^\t<>=]{0,39})"
_CELL = r"[ ~&@%+]?(?P<speaker>[^\s<>/=*:$|;-][^\t<>=]{0,39}?)(?<!:)"
_NAME = r"(?P<speaker>[^\s\[\]:][^\[\]:]{0,39}?)"
_TO_ALL = r" +[Tt]o +(?:Everyone|All\b[^:]*)"  # as Zoom has it
_SHAPES = (
    Log(
        "IRC log",
        rf"(?:{stamps.ANY}\s+|(?=< ?\S+>))<{_NICK}>(?:\s|$)(?!.*</\w+>$)|{stamps.ANY}\s"
        r"|(?:-{2,3}|\*{1,4}|={3}|-!-|-->|<--)\s|Session \w+:",
        has_notices=True,
        wraps=False,
    ),
    Log(
        "chat log",
        rf"{stamps.ANY}(?P<gap>[\t$|;])(?:{_CELL}(?P=gap))?",  # LINE, WeeChat
        has_notices=True,
        unmark=_typed,
    ),
    *platforms.described(Log),
    Log(  # time, name and a colon: Twitch, Zoom, KakaoTalk on a phone
        "chat log",
        rf"{stamps.ANY}[,:]?\s+(?:[-|] )?(?:(?![^:]*\((?i:privately|direct message)\))(?:From +)?"
        rf"(?P<speaker>[^:]{{1,90}}?(?={_TO_ALL}| +: )|{labels.NAME}|\w[\w.-]*)"
        rf"(?:{_TO_ALL})? *:(?:\s|$))?",
        unmark=_typed,
    ),
    Log("chat log", rf"\[{_NAME}\] (?=\[){stamps.ANY} ", unmark=_typed),  # and on a computer
    Log("chat log", rf"{stamps.ANY} (?:- )?{_NAME}:?$", is_heading=True),
    Log(  # as copied from the screen
        "chat log",
        rf"{_NAME}(?: [—–-] |,? (?=\[)|\s+(?=\S+ [AP]M$))(?:\w+ at )?{stamps.ANY}$",
        is_heading=True,
    ),
)


def is_own(file: File) -> bool:
    return _fitting(file) is not None


def read(file: File) -> Reading:
    log = _fitting(file) or _likeliest(file)
    return Reading(log.name, Layout.LINES, _messages(log, file.open()), Genre.CHAT, log.remark)


def _fitting(file: File) -> Log | None:
    """The first shape that explains most lines, or else the one that finds most messages."""
    lines = list(filter(None, file.sample))
    top, likely = lines[:_TOP], dict[Log, int]()
    for log in (it for it in _SHAPES if re.match(it.opening, "\n".join(top))):
        if not (entries := _entries_in(log, top)):
            continue
        if 2 * (cast := _cast(log, top)).total() > entries and _are_speakers(log, cast, entries):
            return log
        if _are_speakers(log, cast := _cast(log, lines), _entries_in(log, lines) or len(lines)):
            likely[log] = cast.total()  # a group may open with hundreds of notices
    most = max(likely.values(), default=0)
    return next((log for log, messages in likely.items() if messages >= 0.8 * most), None)


def _likeliest(file: File) -> Log:
    """For a file that the user calls a chat."""
    sure = (log for log in _SHAPES if not (log.is_heading or log.opening))
    messages = {log: _cast(log, map(composed, file.lines())).total() for log in sure}
    if not any(messages.values()):
        raise Unreadable(
            "has no lines with a time and a name. For names alone, use --format script."
        )
    return max(messages, key=messages.__getitem__)


def _entries_in(log: Log, lines: Sequence[str]) -> int:
    """How many lines begin a message or a notice, or 0 if that is too few for such a log."""
    entries = sum(map(bool, map(log.entry.match, lines)))
    from_the_top = log.wraps and entries > 1 and any(map(log.entry.match, lines[:6]))
    if log.is_heading and entries > 0.6 * len(lines):
        return 0
    return entries if log.opening or entries > (0.02 if from_the_top else 0.7) * len(lines) else 0


def _cast(log: Log, lines: Iterable[str]) -> Counter[str]:
    cast = labels.cast_of(log.entry, lines)
    return Counter({name: count for name, count in cast.items() if name})


def _are_speakers(log: Log, cast: Counter[str], entries: int) -> bool:
    """A diary or a program's log has times too, and a colon now and then."""
    is_talk = len(cast) > 1 and labels.recurs(cast) and (log.is_heading or log.has_notices)
    is_mostly_said = cast.total() >= (0.1 if log.has_notices else 0.6) * entries
    return labels.are_people(cast) and (is_talk or (is_mostly_said and not log.is_heading))


def _messages(log: Log, lines: Iterable[str]) -> Iterator[Message]:
    speaker: Label | None = None
    text, more = "", list[str]()
    match, unmark, has_ids = log.entry.match, log.unmark, "id" in log.entry.groupindex
    for line in chain(lines, [_END]):
        if not ((entry := match(line)) and entry["speaker"]):
            entry = match(line := composed(line).lstrip(" \ufeff"))
        if entry or line == _END:
            if more:
                text, more = "\n".join([text.rstrip(), *more]), []
            if speaker is not None:
                yield speaker, unmark(text.strip()) if speaker else ""
            if entry:
                speaker, text = entry["speaker"] or "", line[entry.end() :]
                if has_ids and entry["id"]:
                    speaker = Account(entry["id"], entry["speaker"])
        elif log.wraps and speaker and not _BETWEEN_MESSAGES.fullmatch(line := line.strip()):
            more.append(line)
