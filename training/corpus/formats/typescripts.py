"""How a script is laid out: the style of its labels, its cast, and where its paragraphs begin."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from itertools import chain, filterfalse, islice, pairwise
from typing import NamedTuple

from training.corpus.cleaning import composed
from training.corpus.formats import directions, labels
from training.corpus.formats.directions import ENTRANCE, HEADING
from training.corpus.formats.labels import ALONE, HEADED, STYLES, Style
from training.corpus.formats.reading import File
from training.corpus.prose import unwrap

_TOP, _WHOLE = 600, 50_000  # lines: for the signs of a script, and for its cast
_MARGIN = 100  # characters, within which a text is wrapped
_ANY_LABEL = re.compile("|".join(it.label.pattern for it in STYLES).replace("?P<speaker>", "?:"))
_RUN_TOGETHER = re.compile(r"(?<=[a-z][.!?)\]]) (?=[A-Z]{2,}(?: [A-Z]+){0,2}: )")
_DEED = re.compile(r"(\w+) (?!was|has|does)[a-z]{2,}s\b")  # Ada nods
_ENDED = re.compile(r"""[.!?…)\]—-]["'”’_*]*$""")


class Paragraph(NamedTuple):
    speaker: str  # if it begins with a label
    text: str
    indent: int
    lines: Sequence[str] = ()


class Typescript:
    """Of any text. If no style is `fitting`, it is no script, and `style` is only the likeliest."""

    def __init__(self, file: File) -> None:
        self._file, self._sample = file, list(_parted(file.sample))
        self._is_spaced = _is_spaced(self._sample)
        self._openings = _openings(self._sample, spaced=self._is_spaced)
        labelled = list(filter(_ANY_LABEL.match, self._openings))
        self._labels = {style: labels.cast_of(style.label, labelled) for style in STYLES}
        self.fitting = [style for style in STYLES if self._fits(style)]
        self.style = max(self.fitting or STYLES, key=lambda style: self._labels[style].total())
        self.has_labels = bool(self._labels[self.style])
        self._in_capitals = _in_capitals(self._labels[self.style])
        found = filter(None, map(self.style.label.match, labelled))
        self._speeches = [label.string[label.end() :].strip(" -") for label in found]

    def _fits(self, style: Style) -> bool:
        cast = self._labels[style]
        recurring = sum(count > 1 for count in cast.values())
        share = cast.total() / max(1, len(self._openings))
        if not (recurring and share >= style.share / 5 and labels.are_people(cast)):
            return False
        if style in (HEADED, ALONE) and not (self._is_spaced or _in_capitals(cast)):
            return False
        # Where the signs are plain, the cast may be large, and all the rest may be action.
        if _in_capitals(cast) and self._is_staged:
            return True
        if not labels.recurs(cast) or (style.is_loose and recurring < 2):
            return False
        return share >= style.share / (3 if _in_capitals(cast) or self._is_staged else 1)

    @cached_property
    def _is_staged(self) -> bool:
        return directions.is_staged(self._sample[:_TOP])

    @cached_property
    def is_published(self) -> bool:
        """Whether it has a sign of that, or is laid out as only scripts are."""
        is_set = self._is_spaced and self.style is HEADED
        directed = sum(speech.startswith(("(", "[")) for speech in self._speeches)
        is_directed = directed > max(1, 0.03 * len(self._speeches))
        is_set |= self.style.is_loose and (self._in_capitals or is_directed)
        return self._file.is_published or is_set or self._is_staged

    @cached_property
    def cast(self) -> set[str]:
        """Those who speak more than once."""
        lines = list(_parted(islice(self._file.lines(), _WHOLE)))
        found = labels.cast_of(self.style.label, _openings(lines, spaced=self._is_spaced))
        return {name for name, count in found.items() if count > 1 and labels.is_person(name)}

    @cached_property
    def speech_width(self) -> int:
        """In a screenplay, where each speech stands right under its label. Otherwise 0."""
        below = [line for above, line in pairwise(self._sample) if ALONE.label.match(above)]
        widths = sorted(map(len, filter(None, below)))
        is_screenplay = self.style is ALONE and 2 * len(widths) > len(below)
        return widths[int(0.95 * len(widths))] if is_screenplay else 0

    @cached_property
    def _is_inline(self) -> bool:
        """Whether a speech begins on its label's line."""
        return self._speeches.count("") < 0.3 * len(self._speeches)

    @cached_property
    def _is_wrapped(self) -> bool:
        return max(map(len, self._sample)) <= _MARGIN

    def paragraphs(self) -> Iterator[Paragraph]:
        """Unwrapped. A heading is one by itself."""
        speaker, parts, indent = "", list[str](), 0
        above, above_indent = "", 0
        for whole, below in pairwise(chain(_parted(self._file.open()), ["", ""])):
            line = whole.lstrip()
            column = len(whole[: len(whole) - len(line)].expandtabs())
            is_heading = self.is_published and HEADING.fullmatch(line)
            label = None if is_heading else self._label_of(line, above, below)
            is_new = label or is_heading or not (line and above)
            if is_new or (any(parts) and self._breaks_off(line, above, above_indent - column)):
                if speaker or any(parts):
                    yield Paragraph(speaker, unwrap(parts), indent, parts)
                speaker, parts, indent = label["speaker"] if label else "", [], column
            parts.append(line[label.end() :].strip() if label else line)
            above, above_indent = "" if is_heading else line, column

    def is_deed(self, text: str) -> bool:
        """Whether it begins by telling what one of the cast does."""
        deed = _DEED.match(text)
        return bool(deed and deed[1].upper() in self.cast)

    def _label_of(self, line: str, above: str, below: str) -> re.Match[str] | None:
        """A name may only happen to begin a line of speech, or be that of a shot."""
        if not (label := self.style.label.match(line)):
            may_stray = not (self.speech_width or (above and self._is_spaced))
            stray = labels.STRAY.match(line) if may_stray else None
            return stray if stray and stray["speaker"] in self.cast else None
        name, is_inside = label["speaker"], bool(above) and not _ENDED.search(above)
        if self._is_inline and self.style.is_loose and not labels.is_plain(label):
            is_label = False
        elif name in self.cast and name.isupper():
            is_label = not (self._is_spaced and is_inside and label.end() < len(line))
        elif name in self.cast:
            is_label = not (is_inside and (self._is_spaced or self.style.is_loose))
        elif (self._is_spaced and above) or (self.speech_width and not below):
            is_label = False
        elif self.style.is_loose:
            is_like_the_rest = name.isupper() or not (above or self._in_capitals)
            is_label = is_like_the_rest and labels.is_person(name)
        else:
            is_label = True
        return label if is_label else None

    def _breaks_off(self, line: str, above: str, outdent: int) -> bool:
        """Whether a line may be action, though no blank one parts it from a speech."""
        if not (self.is_published and _ENDED.search(above)) or line[0].islower():
            return False
        if width := self.speech_width:
            is_wide = width < _MARGIN / 2 and len(line) > 1.2 * width
            return not above.endswith(")") and (outdent > 0 or is_wide or self.is_deed(line))
        is_wrapped = self._is_wrapped and len(above) > _MARGIN / 2
        is_own_line = self._is_inline and not (self._is_spaced or is_wrapped)
        return is_own_line or any(map(ENTRANCE.fullmatch, (above, line)))


def _parted(lines: Iterable[str]) -> Iterator[str]:
    """Speeches may have been run together, as when a page is copied."""
    for line in map(composed, map(str.rstrip, lines)):
        yield from _RUN_TOGETHER.split(line) if line.count(": ") > 1 else [line]


def _in_capitals(cast: Counter[str]) -> bool:
    return 2 * sum(count for name, count in cast.items() if name.isupper()) > cast.total()


def _is_spaced(sample: Sequence[str]) -> bool:
    """Whether blank lines part the speeches."""
    breaks = sum(bool(line and not above) for above, line in pairwise(sample))
    if breaks <= max(1, 0.04 * len(sample)):
        return False
    return 2 * breaks > sum(labels.is_plain(it) for it in map(_ANY_LABEL.match, sample) if it)


def _openings(lines: Sequence[str], *, spaced: bool) -> list[str]:
    """The lines at which a speech could begin."""
    if spaced:
        lines = [line for above, line in pairwise(["", *lines]) if line and not above]
    found = (
        line
        for above, line in pairwise(["", *lines])
        if line and (not _leads_on(above, spaced=spaced) or _ANY_LABEL.match(line))
    )
    return list(filterfalse(_is_unspoken, found))


def _is_unspoken(line: str) -> bool:
    return bool(line[0] in "[(" or HEADING.fullmatch(line) or ENTRANCE.match(line))


def _leads_on(line: str, *, spaced: bool) -> bool:
    """Whether a line is only a label, or was wrapped."""
    is_wrapped = 55 < len(line) <= _MARGIN and not (spaced or line.endswith((".", "!", "?")))
    return is_wrapped or (len(line) < 55 and bool(_ANY_LABEL.fullmatch(line)))
