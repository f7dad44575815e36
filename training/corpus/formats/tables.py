"""CSV and TSV, as spreadsheets save them."""

import csv
import io
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from itertools import islice

from training.corpus.formats import fields, platforms, records
from training.corpus.formats.entries import Entry
from training.corpus.formats.fields import USUAL_NAMES
from training.corpus.formats.reading import NoText, Opener, Reading, Unreadable
from training.corpus.options import ReadOptions, plain

_DELIMITERS = ",;\t|"
_SAMPLE_ROWS, _TITLE_ROWS = 200, 20


@dataclass(frozen=True)
class _Shape:
    """How well a delimiter explains the top of a file."""

    named: bool  # whether the header has a field that we look for
    columns: int
    delimiter: str
    header_row: int
    rows: list[list[str]]


def looks_like(text: str) -> bool:
    """Whether a text has a header of several columns, one for messages, and rows that fit it."""
    top = "\n".join(text.split("\n", _TITLE_ROWS)[:_TITLE_ROWS]).casefold()
    if not any(name in top for name in USUAL_NAMES):
        return False
    shape = _best_shape(partial(io.StringIO, text), USUAL_NAMES)
    header, *body = shape.rows[shape.header_row :] or [[]]
    fitting = [len(row) == len(header) for row in body[:-1] or body if row]  # the last may be cut
    return (
        shape.named and shape.columns > 1 and len(fitting) > shape.header_row / 4 and all(fitting)
    )


def read(open_text: Opener, options: ReadOptions, kind: str = "") -> Reading:
    """`kind` names the format, for a table that was converted from another."""
    shape = _best_shape(open_text, (plain(options.field),) if options.field else USUAL_NAMES)
    header, *body = shape.rows[shape.header_row :] or [[]]
    names, skip = list(map(plain, header)), shape.header_row + 1
    if not any(names):
        raise NoText("has only empty cells in its first rows.")
    if shape.columns == 1:
        names = names[: 1 + next(i for i, name in enumerate(names) if name)]
        if not shape.named and " " in names[-1]:  # a message, not a heading
            names, skip, body = [*names[:-1], "text"], shape.header_row, [header, *body]
    platform = platforms.recognise(set(names))
    known = [name for name in names if platform and name in platform.text_fields]
    field = known[-1] if known and not options.field else _choose_column(names, body, options.field)
    if names.count(field) > 1:
        raise Unreadable(f"has several columns named {field}. Rename all but one.")
    kind = kind or ("TSV" if shape.delimiter == "\t" else "CSV")
    platform = platform or fields.describe(f"{kind}, column {field}", field, names)
    entries = _entries(open_text, shape.delimiter, skip, names, field)
    return records.read(platform, entries, options, people={})


def _choose_column(names: list[str], rows: list[list[str]], wanted: str | None) -> str:
    wordy = {
        name: cells
        for at, name in enumerate(names)
        if name and (cells := [r[at] for r in rows if at < len(r) and fields.is_wordy(r[at])])
    }
    prose = {name for name, it in wordy.items() if 2 * sum(map(fields.is_prose, it)) > len(it)}
    return fields.choose(wanted, names, list(wordy), prose)


def _best_shape(open_text: Opener, wanted: tuple[str, ...]) -> _Shape:
    csv.field_size_limit(2**31 - 1)
    shapes = []
    for delimiter in _DELIMITERS:
        reader = csv.reader(open_text(), delimiter=delimiter, skipinitialspace=True)
        rows = list(islice(reader, _SAMPLE_ROWS))
        filled = [sum(map(bool, map(str.strip, row))) for row in rows[:_TITLE_ROWS]]
        named = [
            at
            for at, row in enumerate(rows[:_TITLE_ROWS])
            if any(plain(cell) in wanted for cell in row) and not any(map(str.isdigit, row))
        ]
        widths = Counter(len(row) for row in rows if row).most_common(1)
        regular = bool(widths) and widths[0][1] > 0.6 * sum(map(bool, rows))
        if named:
            at = max(named, key=filled.__getitem__)
        elif regular:
            at = max(range(len(filled)), key=lambda at: (len(rows[at]) == widths[0][0], filled[at]))
        else:
            at = next((at for at, cells in enumerate(filled) if cells), 0)
        columns = filled[at] if filled and (named or regular) else 1
        shapes.append(_Shape(bool(named), columns, delimiter, at, rows))

    def fit(shape: _Shape) -> tuple[bool, int, int]:
        return shape.named, shape.columns, len(shape.rows[shape.header_row]) if shape.rows else 0

    return max(shapes, key=fit)


def _entries(
    open_text: Opener, delimiter: str, skip: int, names: list[str], field: str
) -> Iterator[Entry]:
    *_, header = [], *islice(csv.reader(open_text(), delimiter=delimiter), skip)
    spaced = any(cell.startswith(" ") for cell in header[1:])  # as in `id, "text"`
    rows = csv.reader(open_text(), delimiter=delimiter, skipinitialspace=spaced, strict=True)
    if delimiter == "\t" and not _quotes_well(open_text):  # most programs write TSV unquoted
        rows = csv.reader(open_text(), delimiter=delimiter, quoting=csv.QUOTE_NONE)
    width, column = len(names), names.index(field)
    try:
        for row in islice(rows, skip, None):
            if len(row) > width and any(row[width:]):
                if column != width - 1:
                    raise csv.Error("it has more cells than the header")
                row[column:] = [delimiter.join(row[column:])]
            repeats_header = column < len(row) and plain(row[column]) == field and width > 1
            if any(row) and not (repeats_header and list(map(plain, row)) == names):
                yield dict(zip(names, row, strict=False))
    except csv.Error as error:
        raise Unreadable(
            f"is damaged at line {rows.line_num}: {error}. Check its quotes."
        ) from None


def _quotes_well(open_text: Opener) -> bool:
    try:
        return all(row is not None for row in csv.reader(open_text(), delimiter="\t", strict=True))
    except csv.Error:
        return False
