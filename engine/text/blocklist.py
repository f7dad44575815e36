"""Blocked words, found whatever their case, accents or spacing, and only as whole words."""

import re
from collections.abc import Callable
from functools import lru_cache

from engine.settings import Settings
from engine.text.folding import fold_text
from engine.text.tokens import UNSPACED

# Slurs with no common innocent sense. Swearing is left to each server.
_SLURS = """
nigger nigga niggah negress pickaninny darkie darky jigaboo kike yid wetback beaner raghead
towelhead paki chinaman chinamen faggot tranny trannies shemale retard retarded
"""
_EDGE = rf"[^\W_{UNSPACED}]"  # a letter or digit of a script that has spaces
_SPACERS = "._*~|-"
_WHITE_SPACE = " \t\n\r\v\f\x1c\x1d\x1e\x1f\x85\u1680\u2028\u2029"  # folding makes the rest spaces


def standing_words(settings: Settings) -> tuple[str, ...]:
    """The words that are blocked everywhere: the built-in slurs and the operator's list."""
    return (*(_SLURS.split() if settings.block_slurs else ()), *settings.blocked_words)


@lru_cache(maxsize=1024)
def blocker(words: tuple[str, ...]) -> Callable[[str], bool]:
    """A test of whether a text holds one of the words, or its plural in -s."""
    spellings = {_squeeze(fold_text(word)) for word in words} - {""}

    def holds(text: str) -> bool:
        folded = fold_text(text)
        suspects = filter(_squeeze(folded).__contains__, spellings)  # nearly always none
        return any(re.search(_pattern(word), folded) for word in suspects)

    return holds


def _squeeze(folded: str) -> str:
    for spacer in _SPACERS + _WHITE_SPACE:  # many times faster than `translate` outside ASCII
        folded = folded.replace(spacer, "")
    return folded


def _pattern(word: str) -> str:
    before = f"(?<!{_EDGE})" if re.match(_EDGE, word[0]) else ""
    after = f"s?(?!{_EDGE})" if re.match(_EDGE, word[-1]) else ""
    return before + rf"[\s{_SPACERS}]*".join(map(re.escape, word)) + after
