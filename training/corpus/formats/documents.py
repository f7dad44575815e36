"""E-books and office files, which a library opens."""

import csv
import io
import re
from dataclasses import replace
from itertools import chain
from typing import TYPE_CHECKING

from training.corpus.errors import NoText, Unreadable
from training.corpus.formats import markdown, tables
from training.corpus.formats.reading import File, Reading

if TYPE_CHECKING:
    import anydoc

_BINARY = re.compile(rb"PK\x03\x04|\xd0\xcf\x11\xe0")  # the last is old Office's
_RTF = re.compile(rb"(?:\xef\xbb\xbf)?\s*(?=\{\\rtf)")
_SPREADSHEETS = ("xlsx", "ods")


def is_own(file: File) -> bool:
    """RTF is text too, and is read as that on request."""
    as_text = file.options.raw or file.options.split
    return bool(_BINARY.match(file.data) or (_RTF.match(file.data) and not as_text))


def read(file: File) -> Reading | File:
    import anydoc

    data = file.data[rtf.end() :] if (rtf := _RTF.match(file.data)) else file.data
    if not (kind := anydoc.format_from_bytes(data)):
        raise NoText("is a kind of document that is not read. Save it as DOCX, PDF or plain text.")
    name = kind.upper()
    try:
        if kind in _SPREADSHEETS:
            return _workbook(anydoc.to_document(data, kind), name, file)
        # The other way with scanned pages would send the document to a web service.
        marked = anydoc.to_markdown_bytes(data, kind, ocr="reject")
    except anydoc.EncryptedError:
        raise NoText(f"is a locked {name} file. Bring a copy without password or DRM.") from None
    except anydoc.ResourceLimitError as error:
        raise Unreadable(f"is past a limit for {name} files ({error}). Split it.") from None
    except anydoc.ConvertError as error:
        raise Unreadable(f"is a damaged {name} file ({error}). Get a fresh copy.") from None
    return file.inner(name, markdown.text_of(marked))


def _workbook(workbook: "anydoc.Document", name: str, file: File) -> Reading:
    """The sheets with a column of a usual name, or else all those that can be read."""
    sheets = [file.inner(name, _as_csv(block.table)) for block in workbook.blocks if block.table]
    total = len(sheets)
    if not file.options.field:
        sheets = [sheet for sheet in sheets if tables.has_header(sheet)] or sheets
    readings: list[Reading] = []
    failure: Unreadable = NoText("is empty.")
    for sheet in sheets:
        try:
            readings.append(tables.read(sheet))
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
