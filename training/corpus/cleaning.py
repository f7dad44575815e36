"""One spelling for each text, without the codes that only a terminal or an old editor wants."""

import re
import unicodedata
from collections import Counter
from collections.abc import Sequence

IRC_STYLES = "\x02\x03\x0f\x11\x16\x1d\x1e\x1f"
_COLOURS = re.compile(rf"\x1b\[[\d;:?]*[A-Za-z]|\x03(?:\d\d?(?:,\d\d?)?)?|[{IRC_STYLES}]")
# Marks that joined and ancient files leave behind, the no-break space of text copied from the web,
# and the characters that Windows and the JIS standard read differently from the same bytes.
_REPAIRS = dict.fromkeys("\0\x1a\ufeff", "") | dict(zip("\xa0－～∥￠￡￢", " −〜‖¢£¬", strict=True))
_COMMAND = re.compile(
    r"\0([!/][A-Za-z\d]{2,}+|(?:[$?.;%+=~-]|[a-z]{1,2}!)[a-z]{2,}+)(?![^\s\0@])[^\0]*"
)
_UNCLEAN = ("\r", "\x1b", *IRC_STYLES, *_REPAIRS)


def clean(text: str) -> str:
    return cleaned([text])[0]


def cleaned(texts: Sequence[str]) -> list[str]:
    """Many at once, since one look at them all most often finds nothing to repair."""
    together = "".join(texts)
    for mark in filter(together.__contains__, _UNCLEAN):
        texts = [_repaired(text, mark) if mark in text else text for text in texts]
    if not together.isascii():
        texts = [unicodedata.normalize("NFC", text) for text in texts]
    return list(map(str.strip, texts))


def _repaired(text: str, mark: str) -> str:
    if mark in _REPAIRS:
        return text.replace(mark, _REPAIRS[mark])
    return without_colours(text.replace("\r\n", "\n"))


def composed(line: str) -> str:
    """As much of cleaning as patterns need, which leaves a line its indent and its end."""
    return line if line.isascii() else unicodedata.normalize("NFC", line.replace("\xa0", " "))


def without_colours(text: str) -> str:
    return _COLOURS.sub("", text)


def without_commands(texts: list[str]) -> list[str]:
    """Of clean texts. A bot's command begins with ! or /, or with another sign and recurs."""
    together = "\0".join(["", *texts])
    found = Counter(_COMMAND.findall(together))
    if not (commands := {word for word, count in found.items() if word[0] in "!/" or count > 2}):
        return texts
    return _COMMAND.sub(lambda it: "\0" if it[1] in commands else it[0], together).split("\0")[1:]
