"""Project Gutenberg's books, without their header, credits and licence."""

import io
import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import chain, groupby, islice, takewhile

from training.corpus.formats.reading import File

_START = re.compile(r"(?i)\s*(?:\*\*\* ?START OF .*PROJECT GUTENBERG|\*END\*\W*THE SMALL PRINT)")
_END = re.compile(r"(?i)\s*(?:\*\*\* ?END OF .*PROJECT GUTENBERG|End of (the )?Project Gutenberg)")
_CREDIT = re.compile(
    r"(?i)\A\s*(?:produced|prepared|transcribed|scanned|digitized) (?:by|from)|\*\*\*\s*\Z"
    r"|\be-?text\b|Proje[ck]t\s+Gutenberg|Gutenberg\s+Projekt|proofread|transcriber|https?://"
)
_FRONT = 6  # paragraphs


def is_own(file: File) -> bool:
    return any(map(_START.match, file.sample))


def read(file: File) -> File:
    lines, books = file.open(), io.BytesIO()
    while any(map(_START.match, lines)):
        books.writelines(map(str.encode, _book(takewhile(lambda it: not _END.match(it), lines))))
    inner = file.inner("Project Gutenberg", "")
    return replace(
        inner, data=books.getvalue(), in_paragraphs=file.in_paragraphs, is_published=True
    )


def _book(lines: Iterator[str]) -> Iterator[str]:
    blocks = ("".join(block) for _, block in groupby(lines, str.isspace))
    front = (it for it in islice(blocks, 2 * _FRONT) if len(it) > 600 or not _CREDIT.search(it))
    return chain(front, blocks, ["\n\n"])
