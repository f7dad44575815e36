"""Text to tokens and back, losing nothing.

A token never holds a space or a line break, so rows can be plain space-separated text. Whatever
would break that rule is spelled with `~`, and so are the markers; a real tilde is `~-`, which is
why no text can collide with them. A word implies one space before it, unless it begins with its
own gap: `~+` (none), `~n`, `~_` and so on.
"""

import re
from collections.abc import Sequence
from enum import StrEnum

START, END = "~start", "~end"
Context = tuple[str, ...]

URL = r"https?://[^\s<>]+"
CUSTOM_EMOJI = r"<a?:\w+:\d+>"

_HAN = "\u3005\u3400-\u4dbf\u4e00-\u9fff\uf900-\ufaff\U00020000-\U000323af"
_HIRAGANA, _KATAKANA = "\u3041-\u309f", "\u30a1-\u30ff"
_SOUTHEAST_ASIAN = "\u0e01-\u0eff\u1000-\u109f\u1780-\u17ff"
_THAI_MARKS = "\u0e30-\u0e3a\u0e47-\u0e4e"
_PARTICLES = "はがをにのともへ"
UNSPACED = _HAN + _HIRAGANA + _KATAKANA + _SOUTHEAST_ASIAN
_HAS_UNSPACED = re.compile(f"[{UNSPACED}]")
_UNSPACED_WORD = (  # slow to compile, so that waits for its first use
    f"(?:{URL}|{CUSTOM_EMOJI}"
    f"|[{_HAN}]|[{_KATAKANA}]+|[{_HIRAGANA}]+?(?:(?<=[{_PARTICLES}])|(?![{_HIRAGANA}]))"
    f"|[{_SOUTHEAST_ASIAN}][{_THAI_MARKS}]*"
    f"|(?:(?!{URL}|{CUSTOM_EMOJI})[^{UNSPACED}])+)[、。，！？」』）]*"
)
_MODIFIERS = "\u0300-\u036f\ufe0f\u20e3\U0001f3fb-\U0001f3ff\U000e0020-\U000e007f"
_CHARACTER = re.compile(
    f"{URL}|{CUSTOM_EMOJI}|[\U0001f1e6-\U0001f1ff]{{2}}|\\S(?:[{_MODIFIERS}]|\u200d\\S)*|\\s"
)

_GAPS = {" ": "~_", "\n": "~n", "\r": "~r", "\t": "~t"}
_GLUE = "~+"
_ESCAPE_GAPS = str.maketrans(_GAPS)
_ESCAPE_ALL = str.maketrans({"~": "~-", **_GAPS})
_ODD_GAP = re.compile(r"[ \n\r\t]{2,}|[\n\r\t]|\A | \Z")
_OWN_GAP = (_GLUE, *_GAPS.values())
_IMPLIED_SPACE = re.compile(f" (?={'|'.join(map(re.escape, _OWN_GAP))})")


class Unit(StrEnum):
    """What one step of a chain is."""

    WORD = "word"
    CHAR = "char"

    def tokenise(self, text: str) -> list[str]:
        return _split_words(text) if self is Unit.WORD else _split_characters(text)

    def spell(self, tokens: Sequence[str]) -> str:
        text = (" " if self is Unit.WORD else "").join(tokens)
        return _unescape(_IMPLIED_SPACE.sub("", text)) if "~" in text else text

    def append(self, tokens: Sequence[str]) -> str:
        """The text that these tokens add to earlier ones, the gap between them included."""
        return self.spell(["", *tokens])

    def field(self, context: str) -> str:
        """A space-separated context as the table spells it: as near to plain text as can be."""
        return context if self is Unit.WORD else context.replace(" ", "").replace(_GAPS[" "], " ")

    def context(self, field: str) -> str:
        """The reverse of `field`."""
        if self is Unit.WORD:
            return field
        opening = [START] * field.startswith(START)
        return " ".join(opening + self.tokenise(_unescape(field.removeprefix(START))))


def gap_between(left: str, right: str) -> str:
    """The space, if any, that belongs between two stretches of text."""
    edges = left[-1:] + right[:1]
    unspaced = not edges.isascii() and all(map(_HAS_UNSPACED.search, (left[-2:], right[:2])))
    return " " if len(edges.strip()) == 2 and not unspaced else ""


def _split_words(text: str) -> list[str]:
    if not text:
        return []
    text = text.replace("~", "~-")
    if "  " in text or text[0] == " " or text[-1] == " " or not text.isprintable():
        text = _ODD_GAP.sub(lambda gap: " " + gap[0].translate(_ESCAPE_GAPS), text).lstrip(" ")
    words = text.split(" ")
    if text.isascii() or not _HAS_UNSPACED.search(text):
        return words
    return [piece for word in words for piece in _split_unspaced(word)]


def _split_unspaced(word: str) -> list[str]:
    if not _HAS_UNSPACED.search(word):
        return [word]
    first, *rest = re.findall(_UNSPACED_WORD, word)
    return [first, *(_GLUE + piece for piece in rest)]


class _Escaped(dict[str, str]):
    def __missing__(self, character: str) -> str:
        self[character] = escaped = character.translate(_ESCAPE_ALL)
        return escaped


def _split_characters(text: str) -> list[str]:
    if text.isascii() and "<" not in text and "://" not in text:
        return list(map(_ASCII.__getitem__, text))
    return list(map(_Escaped(_ASCII).__getitem__, _CHARACTER.findall(text)))


_ASCII = {chr(code): chr(code).translate(_ESCAPE_ALL) for code in range(128)}


def _unescape(text: str) -> str:
    for gap, escaped in _GAPS.items():
        text = text.replace(escaped, gap)
    return text.replace(_GLUE, "").replace("~-", "~")
