"""Plain text: a message a line, or prose to be unwrapped into sentences."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, dropwhile, islice, pairwise

from engine.models.records import Layout
from engine.text.endings import SENTENCE_END
from training.corpus.formats.reading import Reading, unsigned
from training.corpus.options import Split
from training.corpus.prose import paragraphs, sentences

_SAMPLE_LINES = 5000
_PARAGRAPH_BYTES = 400  # a typical line longer than this is a paragraph, not a message
_GUTENBERG_START = re.compile(r"(?i)\*\*\* ?START OF .*PROJECT GUTENBERG|\*END\*\W*THE SMALL PRINT")
_GUTENBERG_END = re.compile(
    r"(?i)\*\*\* ?END OF .*PROJECT GUTENBERG|End of (the )?Project Gutenberg"
)


class Lines:
    """A text's stripped lines, to be read once, and a sample of the first to judge it by."""

    def __init__(self, text: Iterable[str], name: str = "text") -> None:
        self.name, self.is_published = name, False
        self._rest: Iterator[str] = map(str.strip, text)
        self.sample = list(islice(self._rest, _SAMPLE_LINES))
        if any(map(_GUTENBERG_START.match, self.sample)):
            self.name, self._rest = f"Project Gutenberg {name}", _inside_gutenberg(iter(self))
            self.sample, self.is_published = list(islice(self._rest, _SAMPLE_LINES)), True

    def __iter__(self) -> Iterator[str]:
        return chain(self.sample, self._rest)


def read(lines: Lines, split: Split | None) -> Reading:
    if split is Split.PARAGRAPHS or (split is None and _is_wrapped(lines.sample)):
        return prose(f"{lines.name} in paragraphs", paragraphs(lines))
    if split is None and _has_long_lines(lines.sample):
        return prose(f"{lines.name}, a paragraph a line", lines)
    return Reading(f"{lines.name}, a message a line", Layout.LINES, unsigned(filter(None, lines)))


def prose(name: str, unwrapped: Iterable[str]) -> Reading:
    return Reading(name, Layout.SENTENCES, unsigned(sentences(unwrapped)))


def _is_wrapped(sample: Sequence[str]) -> bool:
    """Whether line breaks fall inside sentences: at a margin, as in a book, or as in verse."""
    breaks = [(line, following) for line, following in pairwise(sample) if line and following]
    if len(breaks) < 2:
        return False
    widths = sorted(len(line) for line, _ in breaks)
    margin = widths[int(0.9 * len(widths))]
    if 30 <= margin <= 132 and _breaks_at(margin, breaks):
        return True
    run_on = sum(line.endswith((",", ";", ":")) for line, _ in breaks)
    return sample.count("") > 0.08 * len(sample) and run_on > max(5, 0.3 * len(breaks))


def _breaks_at(margin: int, breaks: Sequence[tuple[str, str]]) -> bool:
    """Whether most lines end because the next word did not fit, and some sentences end inside."""
    full = (a for a, b in breaks if len(a) + len(b.split(None, 1)[0]) >= 0.9 * margin)
    forced = (line for line in full if not SENTENCE_END.search(line, max(0, len(line) - 3)))
    inner_ends = (line for line, _ in breaks if SENTENCE_END.search(line[:-3] + "x"))
    return _more_than(len(breaks) // 20, inner_ends) and _more_than(len(breaks) // 2, forced)


def _more_than(count: int, lines: Iterator[str]) -> bool:
    return next(islice(lines, count, None), None) is not None


def _has_long_lines(sample: Sequence[str]) -> bool:
    sizes = [len(line.encode()) for line in sample]
    return 2 * sum(size for size in sizes if size > _PARAGRAPH_BYTES) > sum(sizes)


def _inside_gutenberg(lines: Iterator[str]) -> Iterator[str]:
    """The lines of each book, without its header, credit and licence."""
    while any(map(_GUTENBERG_START.match, lines)):
        book = dropwhile(lambda line: not line or line.endswith("***"), lines)
        first = next(book, "")
        if first.startswith(("Produced by", "E-text prepared by")):
            book, first = dropwhile(bool, book), ""
        for line in chain([first], book):
            if _GUTENBERG_END.match(line):
                break
            yield line
        yield ""
