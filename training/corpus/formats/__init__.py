"""The formats that are read. What a file holds tells its format, and its suffix settles doubts."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Protocol

from training.corpus.formats import (
    documents,
    doubts,
    fortunes,
    gutenberg,
    jsons,
    logs,
    lyrics,
    markdown,
    pages,
    pdfs,
    refusals,
    renpy,
    scripts,
    subtitles,
    tables,
    text,
    wiki,
)
from training.corpus.formats.reading import File, Reading


class Format(Protocol):
    """Each is a module."""

    def is_own(self, file: File) -> bool: ...

    def read(self, file: File) -> Reading | File:
        """The messages, or else the text that the file wraps, which has a layout of its own."""


_LAYOUTS: dict[str, Format] = {
    "chat": logs,
    "renpy": renpy,
    "gutenberg": gutenberg,
    "fortunes": fortunes,
    "script": scripts,
    "lyrics": lyrics,
    "text": text,
}
FORMATS: dict[str, Format] = {
    "pdf": pdfs,
    "document": documents,
    "wiki": wiki,
    "json": jsons,
    "table": tables,
    "subtitles": subtitles,
    "html": pages,
    "markdown": markdown,
    **_LAYOUTS,
}
"""By their names for `--format`, in the order in which they are asked."""
_WRAPPERS = ("pdf", "document", "html", "markdown", "gutenberg")
"""These are opened even when the user has named the format of what is inside."""
_GUESSES = ("json", "table", "chat", "script", "text")
"""These take many kinds of file, so what they find is looked over."""


def is_binary(file: File) -> bool:
    return pdfs.is_own(file) or documents.is_own(file)


def read(file: File) -> Reading:
    if is_binary(file):
        return _read(file, FORMATS)
    if not file.options.overrules:
        refusals.check_head(file.head)
    reading = _read(file, FORMATS)
    return replace(reading, format=f"{reading.format}, {file.text.label}")


def _read(file: File, formats: Mapping[str, Format]) -> Reading:
    wanted = _wanted(file)
    asked = (*_WRAPPERS, wanted) if wanted in formats else formats
    name = next(n for n, it in formats.items() if n in asked and (n == wanted or it.is_own(file)))
    found = formats[name].read(file)
    if isinstance(found, File):
        inner = _read(found, {n: it for n, it in _LAYOUTS.items() if n != name})
        remark = f"{found.remark} {inner.remark}".strip()
        return replace(inner, format=f"{found.wrapper}, {inner.format}", remark=remark)
    is_guess = name in _GUESSES and not (name == wanted or file.options.field or file.export)
    return doubts.checked(found, file, name) if is_guess else found


def _wanted(file: File) -> str | None:
    """`--split` asks for plain text, unless the file is plainly a table or JSON."""
    options = file.options
    has_fields = options.field or file.suffix in (*tables.SUFFIXES, *jsons.SUFFIXES)
    return options.format or ("text" if options.split and not has_fields else None)
