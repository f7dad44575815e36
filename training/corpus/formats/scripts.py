"""Plays and transcripts: speeches, each after its speaker's label."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence, Set
from dataclasses import dataclass
from itertools import pairwise

from engine.models.records import Layout
from training.corpus.formats.reading import SKIPPED, Genre, Message, Reading
from training.corpus.formats.text import Lines
from training.corpus.prose import sentences, unwrap

_SAMPLE_LINES = 600
_WORD = r"[^\W_a-zß-ÿа-я][\w'’&.-]{0,24}+"
NAME = rf"(?!\d+:){_WORD}(?:,? (?:(?:of|the|and|de|van|von|&) ){{0,2}}[#&]?{_WORD}){{0,4}}"
_CAPITALS = r"[A-ZÀ-ÞА-Я][A-ZÀ-ÞА-Я'’-]+"
_NAME_IN_CAPITALS = rf"(?:(?:MRS?|MS|DR|ST)\. )?{_CAPITALS}(?: (?:{_CAPITALS}|#?\d)){{0,3}}"
_ASIDE = r"(?: ?[(\[][^()\[\]]{0,80}[)\]])?"
LABEL = re.compile(rf"(?P<speaker>{NAME}){_ASIDE} ?(?::(?:\s+|$)|：)")

_NOT_PEOPLE = re.compile(
    r"(?i)(\w+\.)?(trace|debug|info|notice|warn(ing)?|error|critical|fatal|note|tip|hint|todo|fact"
    r"|fix|feat|chore|docs|test|example|title|author|date|name|subject|description|ingredients"
    r"|method|(chapter|part|book|step|rule|day|act|scene|verse|chorus|bridge|intro|outro)( \w+)?)"
)
_HEADING = re.compile(
    r"(?:ACT|Act|SCENE|Scene) [IVXL\d]+\b.*|(?:SCENE[.:]|(?:IN|EX)T(?:\.|ERIOR\b)).*"
    r"|(?:THE END|CURTAIN)\.?|(?:FADE|CUT|DISSOLVE) (?:IN|OUT|TO)\b.*"
)
_ENTRANCE = re.compile(r"(?:Enter|Re-enter) (?:[A-Z]|(?:a|the|two) [A-Z]).*|(?:Exit|Exeunt)\b.*")
_DIRECTION = re.compile(r" ?\[[^\[\]]*\]|(?:^|(?<=[.!?…]) )\([^()]*\)\.?| ?\([^()]*\)$")
_EPISODE = re.compile(r"(?i)\W*(?:(?:season|episode|scene) ?\d+|s\d\d?e\d\d?\b|scene:)")
# Chats have brackets too, but round an afterthought, or such a thing as [photo].
_PLAYED = re.compile(
    r"(?:^|[:.!?] |(?<=\w) (?=[(\[][^:]*:))[(\[](?:[A-Z][\w'.]+,? ){0,3}"
    r"(?:(?!(?i:photo|image|video|kidd|jok|this|yes|its|was|thank|prob|actual|only))"
    r"\w{2,}(?:s|ing|ly)|(?i:enter|exit|exeunt|aside))\b[^()\[\]]*[)\]]"
    r"|[(\[](?:to [A-Z]\w+|[a-z]{3,}s (?:the|his|her|at) [^()\[\]]*)[)\]]"
)


@dataclass(frozen=True)
class _Style:
    label: re.Pattern[str]
    share: float = 0.6
    """The least share of the places where a speech could begin that have a label."""
    runs_on: bool = True
    """Whether a speech goes on after a blank line."""
    spaced: bool = False
    """Whether its label is so loose that it needs a blank line above it."""
    published: bool = True
    """Whether only scripts are laid out so."""


_STYLES = (
    _Style(re.compile(rf"(?P<speaker>{_WORD}(?:,? +[\w'’&.-]+){{0,4}}):$"), 0.9, spaced=True),
    _Style(LABEL, published=False),
    _Style(re.compile(rf"(?P<speaker>{NAME})\s+(?:\d+:)?\d\d?:\d\d$"), published=False),  # meetings
    _Style(re.compile(rf"(?P<speaker>{_NAME_IN_CAPITALS}){_ASIDE}\.(?:\s+|$)"), 0.5),
    _Style(re.compile(rf"(?P<speaker>{_NAME_IN_CAPITALS}){_ASIDE}$"), 0.4, runs_on=False),
    _Style(re.compile(r"(?P<speaker>[^\W\d][\w.-]{0,24}): "), 0.9, published=False),
)
_ANY_LABEL = re.compile("|".join(it.label.pattern for it in _STYLES).replace("?P<speaker>", "?:"))


def read(lines: Lines) -> Reading | None:
    sample = lines.sample[:_SAMPLE_LINES]
    spaced = _is_spaced(sample)
    openings = _openings(sample, spaced=spaced)
    for style in (style for style in _STYLES if spaced or not style.spaced):
        cast = Counter(it["speaker"] for it in filter(None, map(style.label.match, openings)))
        recurring = sum(count for count in cast.values() if count > 1)
        if (
            recurring
            and cast.total() >= style.share * len(openings)
            and recurring >= 0.5 * cast.total()
            and are_people(list(cast.elements()))
        ):
            speeches = _speeches(lines, style, set(cast), spaced=spaced)
            if style.published or lines.is_published or _is_staged(sample):
                return Reading("script", Layout.SENTENCES, _spoken(speeches), Genre.SCRIPT)
            whole = ((speaker, without_directions(speech)) for speaker, speech in speeches)
            return Reading("chat or transcript", Layout.LINES, whole, Genre.CHAT)
    return None


def _is_staged(sample: Sequence[str]) -> bool:
    """Whether it has a script's headings, or directions of several kinds."""
    sample = [" ".join(line.split()) for line in sample]
    unlabelled = (line for line in sample if not LABEL.match(line) or _HEADING.match(line))
    titles = (line for line in unlabelled if not re.search(r"\d [a-z]", line))  # act 2 was dull
    if any(_HEADING.fullmatch(it) or _EPISODE.match(it) for it in titles):
        return True
    directions = {
        found[0].lower().lstrip(":.!? ") for line in sample for found in _PLAYED.finditer(line)
    }
    directions.update(filter(_ENTRANCE.fullmatch, sample))
    return len(directions) >= max(2, 0.02 * sum(map(bool, sample)))


def are_people(labels: Sequence[str]) -> bool:
    """Logs, notes and songs have labels too."""
    return 2 * sum(bool(_NOT_PEOPLE.fullmatch(label)) for label in labels) <= len(labels)


def without_directions(speech: str) -> str:
    return _DIRECTION.sub("", speech).strip() if "[" in speech or "(" in speech else speech


def _is_spaced(sample: Sequence[str]) -> bool:
    """Whether blank lines part the speeches."""
    breaks = sum(bool(line and not above) for above, line in pairwise(sample))
    return breaks > max(1, 0.04 * len(sample), sum(map(bool, map(LABEL.match, sample))) / 2)


def _openings(sample: Sequence[str], *, spaced: bool) -> list[str]:
    """The lines at which a speech could begin."""
    pairs = [(above, line) for above, line in pairwise(["", *sample]) if line]
    if spaced:
        found = [line for above, line in pairs if not above]
    else:
        found = [line for above, line in pairs if _ANY_LABEL.match(line) or not _leads_on(above)]
    return [it for it in found if not (it[0] in "[(" or _HEADING.match(it) or _ENTRANCE.match(it))]


def _leads_on(line: str) -> bool:
    """Whether a line is only a label, or was wrapped."""
    wrapped = 55 < len(line) <= 100 and not line.endswith((".", "!", "?"))
    return wrapped or bool(_ANY_LABEL.fullmatch(line))


def _speeches(
    lines: Iterable[str], style: _Style, cast: Set[str], *, spaced: bool
) -> Iterator[Message]:
    """Each paragraph, unwrapped, with its speaker."""
    speaker, parts, above = "", list[str](), ""
    for line in lines:
        label = style.label.match(line)
        if label and spaced and above and label["speaker"] not in cast:
            label = None  # a name that only happens to begin a line of the speech
        is_heading = _HEADING.fullmatch(line)
        if label or is_heading or not line:
            if speech := unwrap(parts):
                yield speaker, speech
                speaker = speaker if style.runs_on else ""
            parts = []
        if is_heading:
            speaker = ""
        elif label:
            speaker, parts = label["speaker"], [line[label.end() :]]
        elif parts or not _ENTRANCE.fullmatch(line):
            parts += filter(None, [line])
        above = line
    yield speaker, unwrap(parts)


def _spoken(speeches: Iterable[Message]) -> Iterator[Message]:
    for speaker, speech in speeches:
        if words := without_directions(speech):
            yield from ((speaker, sentence) for sentence in sentences([words]))
        elif speech:
            yield SKIPPED
