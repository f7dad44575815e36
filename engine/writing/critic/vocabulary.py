"""A token as a critic sees it: a word or its class, how it opens, and the mark after it."""

import re
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

from engine.text.folding import fold_text
from engine.text.tokens import END
from engine.text.words import split

EDGE, NUMBER, SYMBOL, CAPITALISED, LOWER = "~edge", "~number", "~symbol", "~A~", "~a~"
BASIC_CLASSES = (EDGE, NUMBER, SYMBOL, CAPITALISED, LOWER)
"""Every vocabulary begins with these. The first stands for a message's start or end."""

_STOPS = ("", ",", ".", "?", "!", ";", ":", "-", "…")
_OPENERS, _CLOSERS = ("", "¿¡", "\"'«»", "(["), ("", "\"'«»", ")]")
MARKS, OPENINGS = len(_STOPS) * len(_CLOSERS), 2 * len(_OPENERS)
_ALIKE = str.maketrans("—–।۔؟،", "--..?,")
_ELIDED = re.compile(r"[^\W\d]{1,2}'(?=\w{3})")  # as in l'homme


class Seen(NamedTuple):
    word: int
    opening: int  # its quote or bracket, and whether it has a capital
    mark: int  # its stop, and its closing quote or bracket

    @property
    def stops(self) -> bool:
        """Whether it could end a sentence."""
        return _STOPS[self.mark // len(_CLOSERS)] in (".", "?", "!")


class Vocabulary:
    def __init__(self, entries: Sequence[str]) -> None:
        """`entries` are the classes, then the words from the commonest down."""
        self.entries = entries
        self.first_word = next((n for n, e in enumerate(entries) if e[0] != "~"), len(entries))
        self._ids = dict(zip(entries, range(len(entries)), strict=True))

    def rank(self, token: str) -> int:
        """How many words are commoner than the token's. An unlisted one is as rare as any."""
        rank = self.see(token).word - self.first_word
        return rank if rank >= 0 else len(self.entries)

    def see(self, token: str) -> Seen:
        if token == END:
            return Seen(0, 0, 0)
        before, word, after = split(token)
        before, after = (fold_text(marks).translate(_ALIKE) for marks in (before, after))
        stop = next((mark for mark in after.replace("...", "…")[::-1] if mark in _STOPS), "")
        number = self._ids.get(entry(word)) or self._unaccented.get(fold_text(word))
        return Seen(
            number or next(self._ids[name] for name in classes_of(word) if name in self._ids),
            2 * _kind(before, _OPENERS) + word[:1].isupper(),
            _STOPS.index(stop) * len(_CLOSERS) + _kind(after, _CLOSERS),
        )

    @cached_property
    def _unaccented(self) -> dict[str, int]:
        """People leave accents out, and spellings change."""
        words = fold_text("\n".join(self.entries[self.first_word :])).split("\n")
        return dict(zip(words[::-1], range(len(self.entries) - 1, -1, -1), strict=False))


def entry(word: str) -> str:
    """Accents stay, since they tell apart such words as "and" and "is" in Portuguese."""
    return word.casefold().replace("’", "'")


def classes_of(word: str) -> Iterator[str]:
    """What may stand for a word that is not listed, the most telling first."""
    if not word or word[0].isdigit():
        yield NUMBER if word else SYMBOL
        return
    case, spelled = CAPITALISED if word[0].isupper() else LOWER, entry(word)
    for start in (f"{case}{elided[0]}~", case) if (elided := _ELIDED.match(spelled)) else (case,):
        yield from (start + spelled[-3:], start + spelled[-1:], start)


def _kind(marks: str, kinds: Sequence[str]) -> int:
    return next((number for number, kind in enumerate(kinds) if set(kind) & set(marks)), 0)
