"""Spreadsheets, whose sheets are read as tables."""

import csv
import io
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import chain

from training.corpus.errors import NoText, Unreadable
from training.corpus.formats import tables
from training.corpus.formats.reading import File, Reading


def read(file: File, name: str) -> Reading:
    """The sheets with a column of a usual name, or else all those that can be read."""
    sheets = [file.inner(name, sheet) for sheet in _sheets(file.data, name)]
    total = len(sheets)
    if not file.options.field:
        sheets = list(filter(tables.has_header, sheets)) or sheets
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


def _sheets(data: bytes, name: str) -> Iterator[str]:
    """Those that are not hidden, as CSV."""
    import python_calamine as calamine

    try:
        workbook = calamine.CalamineWorkbook.from_filelike(io.BytesIO(data))
        for about in workbook.sheets_metadata:
            if about.visible == calamine.SheetVisibleEnum.Visible:
                sheet = workbook.get_sheet_by_name(about.name, load_merged_cells=False)
                if sheet.height:
                    yield _as_csv(sheet.iter_rows())
    except calamine.PasswordError:
        raise NoText(f"is a locked {name} file. Bring a copy without password.") from None
    except calamine.CalamineError as error:
        raise Unreadable(f"is a damaged {name} file ({error}). Get a fresh copy.") from None


def _as_csv(rows: Iterable[Iterable[object]]) -> str:
    """A sheet keeps every number as a fraction, and shows 7.0 as 7."""
    shown = ([f"{it:.15g}" if isinstance(it, float) else it for it in row] for row in rows)
    csv.writer(text := io.StringIO(), lineterminator="\n").writerows(shown)
    return text.getvalue()
