"""Blocked words, found whatever their case, accents or spacing, and only as whole words.

A star stands for any letters of one word, as in `darn*`.
"""

import re
from bisect import bisect_left
from collections.abc import Iterable, Sequence
from fnmatch import fnmatchcase
from functools import cache, lru_cache

from engine.settings import Settings
from engine.text.folding import fold_text
from engine.text.tokens import UNSPACED

# Words that are mostly slurs. Swearing is left to each server.
_SLURS = """
nigger nigga niggah negress pickaninny darkie darky jigaboo kike yid wetback beaner raghead
towelhead paki chinaman chinamen fag faggot tranny trannies shemale retard retarded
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
_CLITIC = r"(?<=\w')(?:s|t|d|m|re|ve|ll)\s"  # it begins nothing: "isn't it" holds no "tit"
MASK = "(blocked)"
LEAST_STEM = 3  # letters beside a star; fewer would match most words
_WHITE_SPACE = " \t\n\r\v\f\x1c\x1d\x1e\x1f\x85\u1680\u2028\u2029"  # folding makes the rest spaces


def standing_words(settings: Settings) -> tuple[str, ...]:
    """The words that are blocked everywhere: slurs, incitement to suicide, and the host's list."""
    built_in = (*_SLURS.split(), *_INCITEMENTS) if settings.block_slurs else ()
    return (*built_in, *settings.blocked_words)


def stem_of(word: str) -> str:
    """What is left of a blocked word without its stars and spacing."""
    return _squeeze(fold_text(word))


class Blocklist:
    """Its time is bounded by the text's length times the longest word's, however long the list.
    Only words with a star are tried one by one."""

    def __init__(self, words: Iterable[str]) -> None:
        stems = {word: stem_of(word) for word in words}
        self._words = set(stems.values()) - {""}
        self._spellings = sorted(self._words | {f"{word}s" for word in self._words})
        self._starred = [
            _Starred(word) for word in stems if "*" in word and len(stems[word]) >= LEAST_STEM
        ]

    def finds(self, text: str) -> bool:
        """Whether the text holds one of the words, or its plural in -s."""
        if not text:
            return False
        folded = fold_text(text)
        if any(each.is_in(folded) for each in self._starred if each.piece in folded):
            return True
        initials = {word[0] for word in filter(_squeeze(folded).__contains__, self._words)}
        if not initials:  # nearly always so
            return False
        letters = re.escape("".join(sorted(initials)))
        starts = re.finditer(f"(?!{_CLITIC})[{letters}](?<!{_EDGE}{{2}})", folded)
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


class _Starred:
    """Unlike a plain word, it is not sought across spaces, or `ass*` would find "as soon"."""

    def __init__(self, word: str) -> None:
        self._parts = re.findall(rf"(?:{_EDGE}|\*)+|[^\s{_SPACERS}]", fold_text(word))
        self.piece = max("*".join(self._parts).split("*"), key=len)  # that any match must hold

    def is_in(self, folded: str) -> bool:
        atoms, size = _atoms().findall(folded), len(self._parts)
        return any(self._fits(atoms[at : at + size]) for at in range(len(atoms) - size + 1))

    def _fits(self, atoms: Sequence[str]) -> bool:
        pairs = zip(atoms, self._parts, strict=True)
        return all(fnmatchcase(atom, part) if "*" in part else atom == part for atom, part in pairs)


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
