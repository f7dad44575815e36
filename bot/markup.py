"""Plain text to Discord's markup and back, so that it shows as typed."""

import re

from bot.calls import Answer
from engine.text.endings import last_word_end
from engine.text.tokens import CUSTOM_EMOJI

LIMIT = 2000
_SMALL = "\n-# "
# A backslash inside a link or a custom emoji would break it, and neither can hold markup.
_WHOLE = rf"(https?://[^\s<>\\*`|\[\]@]+|{CUSTOM_EMOJI})"
_ACTIVE = re.compile(
    rf"{_WHOLE}|[\\*_~`|\[<]|@(?=everyone|here)|^ *(?:[>#+-]|\d+\.(?= ))",
    re.MULTILINE,
)
_ESCAPED = re.compile(rf"{_WHOLE}|\\(.)")


def escape(text: str) -> str:
    return _ACTIVE.sub(lambda found: found[1] or f"{found[0][:-1]}\\{found[0][-1]}", text)


def text_of(content: str) -> str:
    """The text of a generated reply, from the message that `content` made."""
    return _ESCAPED.sub(lambda found: found[1] or found[2], content.rpartition(_SMALL)[0])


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
        tail += f"{_SMALL}{escape(answer.small_print)} · asked by <@{asker}>"
    return (escape(shorten(answer.text, LIMIT - len(tail))) or "…") + tail
