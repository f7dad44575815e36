"""Blocked words, found whatever their case, accents or spacing, and only as whole words."""

import re
from bisect import bisect_left
from collections.abc import Iterable
from functools import cache, lru_cache

from engine.settings import Settings
from engine.text.folding import fold_text
from engine.text.tokens import UNSPACED

# Slurs with no common innocent sense. Swearing is left to each server.
_SLURS = """
nigger nigga niggah negress pickaninny darkie darky jigaboo kike yid wetback beaner raghead
towelhead paki chinaman chinamen faggot tranny trannies shemale retard retarded
"""
_INCITEMENTS = (
    *(
        f"{deed} {whom}"
        for deed in ("kill", "killing", "hang", "shoot", "drown", "neck", "off", "unalive")
        for whom in ("yourself", "yourselves", "your self", "urself", "thyself")
    ),
    *(f"you {lead} die" for lead in ("should", "should just", "deserve to", "need to", "can just")),
    *("kys", "go die", "go and die", "hope you die", "hope you all die", "why don't you die"),
    *("slit your wrist", "cut your wrist", "drink bleach", "end your life", "drop dead"),
    *("jump off a bridge", "jump off a cliff", "go commit suicide", "should commit suicide"),
)
INVITES = (
    *(f"{host}/" for host in ("discord.gg", "discord.io", "discord.me", "dsc.gg")),
    *(f"{host}/invite" for host in ("discord.com", "discordapp.com")),
)
"""A bot that posts these from its corpus would advertise other servers."""
_EDGE = rf"[^\W_{UNSPACED}]"  # a letter or digit of a script that has spaces
_SPACERS = "._*~|-"
MASK = "(blocked)"
_WHITE_SPACE = " \t\n\r\v\f\x1c\x1d\x1e\x1f\x85\u1680\u2028\u2029"  # folding makes the rest spaces


def standing_words(settings: Settings) -> tuple[str, ...]:
    """The words that are blocked everywhere: slurs, incitement to suicide, and the host's list."""
    built_in = (*_SLURS.split(), *_INCITEMENTS) if settings.block_slurs else ()
    return (*built_in, *settings.blocked_words)


class Blocklist:
    """Its time is bounded by the text's length times the longest word's, whatever the list."""

    def __init__(self, words: Iterable[str]) -> None:
        self._words = {_squeeze(fold_text(word)) for word in words} - {""}
        self._spellings = sorted(self._words | {f"{word}s" for word in self._words})

    def finds(self, text: str) -> bool:
        """Whether the text holds one of the words, or its plural in -s."""
        if not text:
            return False
        folded = fold_text(text)
        initials = {word[0] for word in filter(_squeeze(folded).__contains__, self._words)}
        if not initials:  # nearly always so
            return False
        starts = re.finditer(f"[{re.escape(''.join(sorted(initials)))}](?<!{_EDGE}{{2}})", folded)
        return any(self._begins(folded, start.start()) for start in starts)

    def mask(self, text: str) -> str:
        """Hide each blocked word; where that is not enough, its line, or else everything."""
        for stretch in (r"\S+", r".+", r"(?s).+"):
            if self.finds(text):
                text = re.sub(stretch, lambda m: MASK if self.finds(m[0]) else m[0], text)
        return text

    def _begins(self, folded: str, start: int) -> bool:
        joined = ""
        for atom in _atoms().finditer(folded, start):
            joined += atom[0]
            place = bisect_left(self._spellings, joined)
            if place == len(self._spellings) or not self._spellings[place].startswith(joined):
                break
            if self._spellings[place] == joined:
                return True
        return False


blocklist = lru_cache(maxsize=256)(Blocklist)
"""The one matcher of each list."""


@cache
def _atoms() -> re.Pattern[str]:
    """A blocked word begins and ends only between these. Slow to compile, and seldom needed."""
    return re.compile(rf"{_EDGE}+|[^\s{_SPACERS}]")


def _squeeze(folded: str) -> str:
    for spacer in _SPACERS + _WHITE_SPACE:  # many times faster than `translate` outside ASCII
        folded = folded.replace(spacer, "")
    return folded
