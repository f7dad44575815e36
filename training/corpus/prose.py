"""Wrapped lines as paragraphs, and paragraphs as sentences."""

from collections.abc import Iterable, Iterator
from itertools import groupby, pairwise

from engine.text.endings import SENTENCE_END
from engine.text.tokens import gap_between


def paragraphs(lines: Iterable[str]) -> Iterator[str]:
    """Unwrap stripped lines; blank ones part the paragraphs."""
    for filled, block in groupby(lines, bool):
        if filled:
            parts = list(block)
            text = " ".join(parts)
            if len(parts) > 1 and (not text.isascii() or "- " in text):
                text = parts[0] + "".join(_joint(a, b) + b for a, b in pairwise(parts))
            yield text


def unwrap(lines: Iterable[str]) -> str:
    """Stripped lines as one paragraph."""
    return "".join(paragraphs(filter(None, lines)))


def _joint(line: str, following: str) -> str:
    if line[-1] == "-" and line[-2:-1].isalpha():  # broken at a hyphen
        return ""
    return " " if line[-1].isascii() and following[0].isascii() else gap_between(line, following)


def sentences(unwrapped: Iterable[str]) -> Iterator[str]:
    for paragraph in unwrapped:
        text = " ".join(paragraph.split()) if "  " in paragraph or "\t" in paragraph else paragraph
        text = text.replace(" . . .", "...") if ". ." in text else text
        start = 0
        for end in SENTENCE_END.finditer(text):
            yield text[start : (start := end.end())].lstrip()
        if start < len(text):
            yield text[start:].lstrip()
