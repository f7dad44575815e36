"""Plain text: a message a line, or prose to be unwrapped into sentences."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice, pairwise

from engine.models.records import Layout
from engine.text.endings import SENTENCE_END
from training.corpus.formats import stamps
from training.corpus.formats.reading import File, Reading, unsigned
from training.corpus.options import Split
from training.corpus.prose import paragraphs, sentences

_PARAGRAPH_BYTES = 400  # a typical line longer than this is a paragraph, not a message
_TIME_MARK = re.compile(rf"[(\[]\w{{0,10}} ?{stamps.ELAPSED}[)\]]")  # as in a talk's transcript


def is_own(file: File) -> bool:
    return True


def read(file: File) -> Reading:
    split, lines = file.options.split, file.lines()
    is_wrapped = not split and (file.in_paragraphs or _is_wrapped(file.sample))
    if is_wrapped or split is Split.PARAGRAPHS:
        return _prose("text in paragraphs", paragraphs(lines))
    if not split and _has_long_lines(file.sample):
        return _prose("text, a paragraph a line", lines)
    return Reading("text, a message a line", Layout.LINES, unsigned(filter(None, lines)))


def _prose(name: str, unwrapped: Iterable[str]) -> Reading:
    said = (paragraph for paragraph in unwrapped if not _TIME_MARK.fullmatch(paragraph))
    return Reading(name, Layout.SENTENCES, unsigned(sentences(said)))


def _is_wrapped(sample: Sequence[str]) -> bool:
    """Whether line breaks fall inside sentences: at a margin, as in verse, or anywhere."""
    breaks = [(line, following) for line, following in pairwise(sample) if line and following]
    if len(breaks) < 2:
        return False
    widths = sorted(len(line) for line, _ in breaks)
    margin = widths[int(0.9 * len(widths))]
    if 30 <= margin <= 132 and _breaks_at(margin, breaks):
        return True
    if _breaks_anywhere(breaks):
        return True
    run_on = sum(line.endswith((",", ";", ":")) for line, _ in breaks)
    return sample.count("") > 0.08 * len(sample) and run_on > max(5, 0.3 * len(breaks))


def _breaks_at(margin: int, breaks: Sequence[tuple[str, str]]) -> bool:
    """Whether most lines end because the next word did not fit, and some sentences end inside."""
    full = (a for a, b in breaks if len(a) + len(b.split(None, 1)[0]) >= 0.9 * margin)
    forced = (line for line in full if not SENTENCE_END.search(line, max(0, len(line) - 3)))
    inner_ends = (line for line, _ in breaks if SENTENCE_END.search(line[:-3] + "x"))
    return _more_than(len(breaks) // 20, inner_ends) and _more_than(len(breaks) // 2, forced)


def _breaks_anywhere(breaks: Sequence[tuple[str, str]]) -> bool:
    """Whether a small letter begins most lines, but hardly one that follows a sentence's end."""
    kinds = Counter((line.endswith((".", "!", "?")), after[0].islower()) for line, after in breaks)
    goes_on, begins_anew = kinds[False, True], kinds[True, False]
    is_mostly_broken = goes_on > max(4, 0.3 * len(breaks), 2 * kinds[False, False])
    return is_mostly_broken and begins_anew > max(0.05 * len(breaks), 10 * kinds[True, True])


def _more_than(count: int, lines: Iterator[str]) -> bool:
    return next(islice(lines, count, None), None) is not None


def _has_long_lines(sample: Sequence[str]) -> bool:
    sizes = [len(line.encode()) for line in sample]
    return 2 * sum(size for size in sizes if size > _PARAGRAPH_BYTES) > sum(sizes)
