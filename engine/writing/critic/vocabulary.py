"""A token as the critic sees it: a word or its class, how it opens, and the mark after it."""

import re
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from engine.text.folding import fold_text
from engine.text.tokens import END, Unit

_SUFFIXES = (
    *("'s", "ing", "ed", "ly", "ness", "tion", "ity", "ment", "ism", "ist", "ous", "ful", "less"),
    *("able", "ive", "ic", "al", "est", "eth", "er", "s", "y"),
)
_EDGE, NAME, _NAMES, NUMBER, SYMBOL, _OTHER = "~edge", "~name", "~name's", "~number", "~symbol", "~"
CLASSES = (_EDGE, NAME, _NAMES, NUMBER, SYMBOL, _OTHER, *(f"~{suffix}" for suffix in _SUFFIXES))
"""What stands for a word that is not listed. They come first, and 0 is a message's start or end."""

_STOPS = ("", ",", ".", "?", "!", ";", ":", "-")
_OPENERS, _CLOSERS = ("", "\"'«", "(["), ("", "\"'»", ")]")
MARKS, OPENINGS = len(_STOPS) * len(_CLOSERS), 2 * len(_OPENERS)
_PARTS = re.compile(r"([\W_]*)(.*[^\W_]|)(.*)", re.DOTALL)
_DASHES = str.maketrans("—–", "--")


class Seen(NamedTuple):
    word: int
    opening: int  # its quote or bracket, and whether it has a capital
    mark: int  # its stop, and its closing quote or bracket
    folded: str = ""
    opens: int = 0  # quotes and brackets, less those that it closes
    stops: bool = False  # whether it could end a sentence


class Vocabulary:
    def __init__(self, words: Sequence[str]) -> None:
        """`words` are the classes, then folded words from the commonest down."""
        self.words = words
        self._ids = {word: number for number, word in enumerate(words)}
        self.see = lru_cache(maxsize=1 << 16)(self._see)

    def __contains__(self, folded: str) -> bool:
        return folded in self._ids

    def _see(self, token: str) -> Seen:
        if token == END:
            return Seen(0, 0, 0)
        before, word, after = split(token)
        before, after = (fold_text(marks).translate(_DASHES) for marks in (before, after))
        if not word:
            before, after = "", before
        folded = fold_text(word)
        stop = next((mark for mark in reversed(after) if mark in _STOPS), "")
        opener, closer = _kind(before, _OPENERS), _kind(after, _CLOSERS)
        return Seen(
            self._ids.get(folded) or self._ids[_class(word, folded)],
            2 * opener + word[:1].isupper(),
            _STOPS.index(stop) * len(_CLOSERS) + closer,
            folded or token,
            bool(opener) - bool(closer and word),  # a smiley closes nothing
            stop in (".", "?", "!"),
        )


def split(token: str) -> tuple[str, str, str]:
    """The punctuation before a token's word, the word, and the punctuation after it."""
    found = _PARTS.fullmatch(Unit.WORD.spell([token]).strip())
    assert found
    return found[1], found[2], found[3]


def _kind(marks: str, kinds: Sequence[str]) -> int:
    return next((number for number, kind in enumerate(kinds) if set(kind) & set(marks)), 0)


def _class(word: str, folded: str) -> str:
    if not word:
        return SYMBOL
    if word[0].isdigit():
        return NUMBER
    if word[0].isupper():
        return _NAMES if folded.endswith("'s") else NAME
    return next((f"~{suffix}" for suffix in _SUFFIXES if folded.endswith(suffix)), _OTHER)
