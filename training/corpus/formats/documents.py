"""E-books, office files and PDFs, which a library opens."""

import csv
import io
import re
from dataclasses import replace
from functools import partial
from itertools import chain
from typing import TYPE_CHECKING

from training.corpus.formats import choosing, pages, tables
from training.corpus.formats.reading import NoText, Reading, Unreadable
from training.corpus.options import ReadOptions

if TYPE_CHECKING:
    import anydoc

_BINARY = re.compile(rb"PK\x03\x04|%PDF-\d|\xd0\xcf\x11\xe0")  # the last is old Office's
_RTF = re.compile(rb"(?:\xef\xbb\xbf)?\s*(?=\{\\rtf)")
_SPREADSHEETS = ("xlsx", "ods")
_UNESCAPED = re.compile(r"<(?!/?(?:u|br|su[bp])>)")
_PAGE_BREAK = re.compile(r"(?<=[\w,;])\n\n(?:\d+\n\n)?(?=[a-zà-ÿа-я])")
_BEFORE_LABEL = re.compile(r"(?<=[.!?)\]]) (?=[A-Z]{2,}(?: [A-Z]+){0,2}: )")


def is_one(data: bytes, options: ReadOptions) -> bool:
    """RTF is text too, and is read as that on request."""
    return bool(_BINARY.match(data) or (_RTF.match(data) and not (options.raw or options.split)))


def read(data: bytes, options: ReadOptions) -> Reading:
    import anydoc

    data = data[rtf.end() :] if (rtf := _RTF.match(data)) else data
    if not (kind := anydoc.format_from_bytes(data)):
        raise NoText("is a kind of document that is not read. Save it as DOCX, PDF or plain text.")
    name = kind.upper()
    if options.raw:
        raise NoText(f"is not text ({name}). Leave out --raw.")
    try:
        if kind in _SPREADSHEETS:
            return _workbook(anydoc.to_document(data, kind), name, options)
        # The other way with scanned pages would send the document to a web service.
        markdown = anydoc.to_markdown_bytes(data, kind, ocr="reject")
    except anydoc.NeedsOcrError as error:
        pictures = f"{len(error.pages)} of its {error.page_count} pages are pictures"
        raise NoText(
            f"is a scanned PDF: {pictures}. Run it through OCR, or remove those."
        ) from None
    except anydoc.EncryptedError:
        raise NoText(f"is a locked {name} file. Bring a copy without password or DRM.") from None
    except anydoc.ResourceLimitError as error:
        raise Unreadable(f"is past a limit for {name} files ({error}). Split it.") from None
    except anydoc.ConvertError as error:
        raise Unreadable(f"is a damaged {name} file ({error}). Get a fresh copy.") from None
    text = _mended_pdf(markdown) if kind == "pdf" else pages.markdown_text(markdown)
    return choosing.read_paragraphs(name, text, options)


def _mended_pdf(markdown: str) -> str:
    """A PDF has no paragraphs: one may be cut by a page's end, or hold many speeches."""
    text = pages.markdown_text(_UNESCAPED.sub("&lt;", markdown))
    return _BEFORE_LABEL.sub("\n\n", _PAGE_BREAK.sub(" ", text))


def _workbook(workbook: "anydoc.Document", name: str, options: ReadOptions) -> Reading:
    """The sheets with a column of a usual name, or else all those that can be read."""
    sheets = [_as_csv(block.table) for block in workbook.blocks if block.table]
    total = len(sheets)
    if not options.field:
        sheets = [sheet for sheet in sheets if tables.looks_like(sheet)] or sheets
    readings: list[Reading] = []
    failure: Unreadable = NoText("is empty.")
    for sheet in sheets:
        try:
            readings.append(tables.read(partial(io.StringIO, sheet), options, name))
        except Unreadable as error:
            failure = error
    if not readings:
        raise failure
    messages = chain.from_iterable(reading.messages for reading in readings)
    remark = f"Sheets read: {len(readings)} of {total}." if total > 1 else readings[0].remark
    return replace(readings[0], messages=messages, remark=remark)


def _as_csv(table: "anydoc.Table") -> str:
    rows = ([_cell_text(slot.cell) if slot.cell else "" for slot in row] for row in table.grid)
    csv.writer(text := io.StringIO(), lineterminator="\n").writerows(rows)
    return text.getvalue()


def _cell_text(cell: "anydoc.Cell") -> str:
    return "\n".join("".join(map(_inline_text, block.content or ())) for block in cell.blocks)


def _inline_text(inline: "anydoc.Inline") -> str:
    if inline.kind == "line_break":
        return "\n"
    return inline.text or "".join(map(_inline_text, inline.content or ()))
