"""What in a script nobody says: headings, stage directions and action."""

import re
from collections.abc import Sequence

from training.corpus.formats.labels import LABEL

_NUMBER = r"(?:[IVXL\d]+|ONE|TWO|THREE|FOUR|FIVE)\b"
_SCENE = (
    rf"(?:ACT[EO]?|Act|SC[EÈ]NE|Scene|ESCENA) {_NUMBER}.*|(?:FIRST|SECOND|THIRD|F\w+TH) ACT\b.*"
    r"|SCENE ?[.:—-].*|(?:\d+\w? +)?(?:(?:IN|EX)T(?:[./:]|ERIOR\b| (?=[^a-z]+$))|I/E\b).*"
    r"|(?:THE END|CURTAIN)\.?|(?:FADE|CUT|DISSOLVE) (?:IN|OUT|TO)\b.*"
)
HEADING = re.compile(
    rf"[_*>. ]*(?:{_SCENE}|SCENE|END OF [^a-z]+|[^a-z]+ TO:|[\d ]*CONTINUED\b[^a-z]*|[=*_ -]{{3,}})"
)
ENTRANCE = re.compile(r"(?:Enter|Re-enter) (?:[A-Z]|(?:a|the|two) [A-Z]).*|(?:Exit|Exeunt)\b.*")
_EPISODE = re.compile(r"(?i)\W*(?:(?:season|episode|scene) ?\d+|s\d\d?e\d\d?\b|scene:)")
# Chats have brackets too, but round an afterthought, or such a thing as [photo].
_PLAYED = re.compile(
    r"(?:^|[:.!?] |(?<=\w) (?=[(\[][^:]*:))[(\[](?:[A-Z][\w'.]+,? ){0,3}"
    r"(?:(?!(?i:photo|image|video|kidd|jok|this|yes|its|was|thank|prob|actual|only))"
    r"\w{2,}(?:s|ing|ly|S|ING|LY)|(?i:enter|exit|exeunt|aside))\b[^()\[\]]*[)\]]"
    r"|[(\[](?:(?:to|TO) [A-Z]\w+|[a-z]{3,}s (?:the|his|her|at) [^()\[\]]*)[)\]]"
)
_ADDRESSED = re.compile(
    r"[?!？！]|\bI\b|(?i:\b(?:me|my|we|us|our|you|your|thou|thee|thy|ich|du|mir|mich|dir|dich|wir|uns"
    r"|euch|mein\w*|dein\w*|je|tu|moi|nous|vous|yo|mi|te|eu|я|ты|мы|вы|мне|меня)\b)"
)

_VERSE = re.compile(r"[\W\d_]*[^\W\d_a-zß-ÿа-я](?!.*\S {3}).{0,64}")  # a cast list has columns
_MARKS = re.compile(r"[(\[\]{*_]")
# Inside a sentence, and worded as only its speaker would.
_AFTERTHOUGHT = re.compile(
    r"(?<=[a-z,] )\((?:(?:or|and|but|which|though|because|as(?! (?:he|she|they|if|[A-Z])))\b"
    r"|[^()]*\b(?:I|me|my|we|you|your)\b)"
)
_BRACKETED = re.compile(r"\[[^\[\]]*\]|\([^()]*\)|\{[^{}]*\}|\*[a-z]+(?:s|ing)\b[^*]{0,40}\*")
_UNCLOSED = re.compile(r"(?s)(?:\[|(?<![^\s.!?])\((?![^()]*\))(?=\w|$)).*|\A.*\]")
_EMPHASIS = re.compile(r"(?<![^\W_])[_*]+(?=\S)|(?<=\S)[_*]+(?![^\W_])")
_HOLE = "\0"
# With the stops and dashes that set it off.
_CLOSED_UP = re.compile(
    r"\A[\s.:,–—-]*\0[\0\s.:,;–—-]*|(?<=[.!?…–—-])\s*\0[.,]?(?: ?[–—-]+)?|\s*\0"
)
_ASIDE = re.compile(r" ?\[[^\[\]]*\]|(?:^|(?<=[.!?…]) )\([^()]*\)\.?| ?\([^()]*\)$")


def is_staged(sample: Sequence[str]) -> bool:
    """Whether some lines have a script's headings, or directions of several kinds."""
    sample = [" ".join(line.split()) for line in sample]
    unlabelled = (line for line in sample if not LABEL.match(line) or re.match(_SCENE, line))
    titles = (line for line in unlabelled if not re.search(r"\d [a-z]", line))  # act 2 was dull
    if any(re.fullmatch(_SCENE, it) or _EPISODE.match(it) for it in titles):
        return True
    return has_directions(sample)


def has_directions(sample: Sequence[str]) -> bool:
    found = {it[0].lower().lstrip(":.!? ") for line in sample for it in _PLAYED.finditer(line)}
    found.update(filter(ENTRANCE.fullmatch, sample))
    return len(found) >= max(2, 0.02 * sum(map(bool, sample)))


def sounds_spoken(paragraph: str) -> bool:
    """Action is told of others, and neither asks nor exclaims."""
    return bool(_ADDRESSED.search(paragraph))


def is_verse(lines: Sequence[str]) -> bool:
    """Short lines that begin with capitals, even inside a sentence."""
    runs_on = any(line[-1:].islower() or line.endswith((",", ";")) for line in lines[:-1])
    may_be_chance = len(lines) == 2 and lines[0][-1:].islower()  # prose, wrapped before a name
    return runs_on and not may_be_chance and all(map(_VERSE.fullmatch, lines))


def spoken(speech: str) -> str:
    """Of a script's speech. When in doubt a bracket goes: the sentence is whole without it."""
    if not _MARKS.search(speech):
        return speech
    holed = _BRACKETED.sub(_hole, _BRACKETED.sub(_hole, speech))  # one in another
    holed = _UNCLOSED.sub(_HOLE, _EMPHASIS.sub("", holed))
    return _CLOSED_UP.sub(_gap, holed).strip()


def _hole(bracket: re.Match[str]) -> str:
    return bracket[0] if _AFTERTHOUGHT.match(bracket.string, bracket.start()) else _HOLE


def _gap(hole: re.Match[str]) -> str:
    before, after = (hole.string[at : at + 1] for at in (hole.start() - 1, hole.end()))
    return " " if after.isalnum() and before not in "-–—" else ""


def without_asides(speech: str) -> str:
    """Of talk that may be real, in which brackets inside a sentence are the speaker's own."""
    return _ASIDE.sub("", speech).strip() if "[" in speech or "(" in speech else speech
