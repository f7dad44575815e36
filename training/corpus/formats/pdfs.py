"""PDFs. They hold only lines at places on a page, so paragraphs and indents are found again."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import accumulate, pairwise
from statistics import median, mode
from typing import Any, NamedTuple

from training.corpus.errors import NoText, Unreadable
from training.corpus.formats import labels, markup
from training.corpus.formats.reading import File

_COLUMN = 7.2  # points: a typewriter's, by which a screenplay is indented
_HYPHENATION = dict.fromkeys(map(ord, "\x02\xad\ufffe"))
_CONTENTS = re.compile(r"(?:\. ?){4} *[\divx]+$")
_OUTPUT = re.compile(
    r"#+ ?[^\W\d]|>>> |(?:'[^']*'[,\]] ?)+(?:'[^']*)?$|[\w ]{1,24}: [\d.]+$"
)  # or a comment
_MUCH_CODE = 0.1


class _Line(NamedTuple):
    text: str
    left: float
    bottom: float
    height: int


def is_own(file: File) -> bool:
    return bool(re.match(rb"%PDF-\d", file.data))


def read(file: File) -> File:
    import pypdfium2

    try:
        pages = [list(_lines(page.get_textpage())) for page in pypdfium2.PdfDocument(file.data)]
    except pypdfium2.PdfiumError as error:
        if "password" in str(error) or "security" in str(error):
            raise NoText("is a locked PDF file. Bring a copy without password or DRM.") from None
        raise Unreadable("is a damaged PDF file. Get a fresh copy.") from None
    blank, count = pages.count([]), sum(map(len, pages))
    remark = f"{blank} of its {len(pages)} pages had no text." if blank else ""
    if blank == len(pages):
        raise NoText("is a scanned PDF, with only pictures of its text. Run it through OCR.")
    if 2 * blank > len(pages) and not file.options.format:
        raise NoText(
            f"is mostly scanned: {remark} Run it through OCR, or add --format pdf to read the rest."
        )
    pages = [[line for line in page if not _is_code(line.text)] for page in pages]
    if not any(pages):
        raise NoText("is all code. Bring running text.")
    if (share := 1 - sum(map(len, pages)) / count) > _MUCH_CODE:
        remark += (
            f" {share:.0%} of its lines were left out as code or its output, and more may remain."
            " See what is kept with `prattle preview --all`."
        )
    return file.inner("PDF", "\n".join(_typed(_body(list(filter(None, pages))))), remark)


def _lines(page: Any) -> Iterator[_Line]:
    texts = page.get_text_range().split("\r\n")
    starts = accumulate((len(text) + 2 for text in texts), initial=0)
    for text, start in zip(texts, starts, strict=False):
        if _is_words(words := text.translate(_HYPHENATION).strip()):
            first = min(start + len(text) - len(text.lstrip()), page.count_chars() - 1)
            left, bottom, _, top = page.get_charbox(first, loose=True)
            yield _Line(words, left, bottom, round(top - bottom))


def _is_words(line: str) -> bool:
    """And not a page's number, a row of figures, or a line of the contents."""
    is_lettered = 5 * sum(map(str.isalpha, line)) > 2 * len(line)
    return is_lettered and not _CONTENTS.search(line)


def _is_code(line: str) -> bool:
    looks_so = markup.CODE.match(line) or _OUTPUT.match(line)
    return bool(looks_so) and not labels.ALONE.label.match(line)  # ADA(V.O.)


def _body(pages: Sequence[Sequence[_Line]]) -> list[_Line]:
    """Without what is repeated at the top or the foot of the pages."""

    def place(line: _Line) -> tuple[str, int]:
        return re.sub(r"\d+", "", line.text).strip(), round(line.bottom)

    edges = Counter(place(line) for page in pages for line in {page[0], page[-1]})
    often = max(3, len(pages) // 4)
    return [line for page in pages for line in page if edges[place(line)] < often] or [*pages[0]]


def _typed(lines: Sequence[_Line]) -> Iterator[str]:
    """As a typist would have them, but without headings."""
    height, margin = median(it.height for it in lines), min(it.left for it in lines)
    drops = [above.bottom - line.bottom for above, line in pairwise([lines[0], *lines])]
    spacing = min(mode(map(round, drops[1:] or drops)), 1.5 * height)
    for line, drop in zip(lines, drops, strict=True):
        is_heading = line.height > 1.3 * height and len(line.text) < 60
        if (drop > 1.3 * spacing or drop < 0 or is_heading) and not line.text[0].islower():
            yield ""
        if not is_heading:
            yield " " * min(round((line.left - margin) / _COLUMN), 100) + line.text
