"""Plain text to Discord's markup and back, so that it shows as typed."""

import re
from collections.abc import Iterable, Mapping

from bot.calls import Answer
from engine.text.endings import last_word_end
from engine.text.tokens import CUSTOM_EMOJI

LIMIT = 2000
MENTION = re.compile(r"<(?:@[!&]?|#)(\d{1,20})>")
_SMALL, _BETWEEN = "\n-# ", " · "
# A backslash inside a link or a custom emoji would break it, and neither can hold markup.
_WHOLE = rf"((?i:https?)://(?:[^\s<>\\*`|\[\]@]|@(?!everyone|here))+|{CUSTOM_EMOJI})"
_ACTIVE = re.compile(
    rf"{_WHOLE}|[\\*_~`|\[<]|@(?=everyone|here)|^ *(?:[>#+-]|\d+\.(?= ))",
    re.MULTILINE,
)
_ESCAPED = re.compile(rf"{_WHOLE}|\\(.)")


def escape(text: str) -> str:
    return _ACTIVE.sub(lambda found: found[1] or f"{found[0][:-1]}\\{found[0][-1]}", text)


def text_of(content: str) -> str:
    """The text of a generated reply, from the message that `content` made."""
    return _unescape(content.rpartition(_SMALL)[0])


def small_print(command: str, voices: Iterable[str], *facts: str) -> str:
    return _BETWEEN.join(filter(None, (command, ", ".join(voices), *facts)))


def facts_of(content: str) -> list[str]:
    """Those that `small_print` joined."""
    _, has_any, line = content.rpartition(_SMALL)
    return _unescape(line).split(_BETWEEN) if has_any else []


def with_names(text: str, names: Mapping[int, str]) -> str:
    """Typed text, with a name for each mention."""
    return MENTION.sub(lambda found: names.get(int(found[1]), "someone"), text)


def _unescape(text: str) -> str:
    return _ESCAPED.sub(lambda found: found[1] or found[2], text)


def shorten(text: str, room: int) -> str:
    """As much of the text, to the end of a word, as fits in `room` once it is escaped."""
    while (size := len(escape(text))) > room:
        stop = len(text) * room // size
        text = text[: last_word_end(text, 0, stop) or stop]
    return text


def content(answer: Answer, asker: int) -> str:
    """The message: never empty, never too long. Its mention of the asker is sent without a ping."""
    tail = "".join(f" <#{channel}>" for channel in answer.channels)
    if answer.table:
        tail += "\n```\n" + answer.table.replace("`", "`\u200b")[: LIMIT * 3 // 4] + "\n```"
    if answer.small_print:
        why = "chiming in on" if answer.unasked else "asked by"
        facts = escape(shorten(answer.small_print, LIMIT // 5))
        tail += f"{_SMALL}{facts}{_BETWEEN}{why} <@{asker}>"
    return (escape(shorten(answer.text, LIMIT - len(tail))) or "…") + tail
