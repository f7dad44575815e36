"""CSV and TSV, as spreadsheets, R and people save them."""

import csv
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import islice
from typing import Any

from training.corpus.cleaning import composed
from training.corpus.errors import NoText, Unreadable
from training.corpus.formats import columns, platforms, records, unknown
from training.corpus.formats.entries import Entry
from training.corpus.formats.reading import File, Reading
from training.corpus.options import plain

SUFFIXES = (".csv", ".tsv", ".tab")
_TITLE_ROWS = 20
_MOST_ODD = 0.1  # of the rows
_PADDING = re.compile(r"([,;])\1+$")  # from a spreadsheet that took each row for one cell


@dataclass(frozen=True)
class _Shape:
    """How well a delimiter explains the top of a file."""

    named: bool  # whether the header has a column that we look for
    width: int
    delimiter: str
    skip: int  # the rows up to the header, and that
    header: list[str]
    body: list[list[str]]


def is_own(file: File) -> bool:
    return bool(file.suffix in SUFFIXES or file.options.field) or has_header(file)


def has_header(file: File) -> bool:
    """Whether it has a header of several columns, one for messages, and rows that fit it."""
    top = "\n".join(file.head.split("\n", _TITLE_ROWS)[:_TITLE_ROWS]).casefold()
    if not any(map(_names_text, re.findall(r"\w+", top))):
        return False
    shape = _best_shape(file)
    fitting = sum(len(row) == len(shape.header) for row in shape.body)
    is_regular = fitting > max((shape.skip - 1) / 4, (1 - _MOST_ODD) * len(shape.body))
    return shape.named and shape.width > 1 and is_regular


def read(file: File) -> Reading:
    shape = _best_shape(file)
    names, skip, body = list(map(_name, shape.header)), shape.skip, shape.body
    if not any(names):
        raise NoText("has only empty cells in its first rows.")
    if shape.width == 1:
        names = names[: 1 + next(at for at, name in enumerate(names) if name)]
    if not shape.named and _is_data(shape):
        numbers = [str(at + 1) if name else "" for at, name in enumerate(names)]
        names = [*numbers[:-1], "text"] if shape.width == 1 else numbers
        skip, body = skip - 1, [shape.header, *body]
    schema, wanted = platforms.recognise(set(names)), file.options.field
    known = [name for name in names if schema and name in schema.text_fields]
    sample = columns.of(dict(zip(names, row, strict=False)) for row in body)
    field = known[-1] if known and not wanted else columns.text_column(wanted, names, sample)
    if names.count(field) > 1:
        raise Unreadable(f"has several columns named {field}. Rename all but one.")
    entries = _entries(file, shape, skip, names, names.index(field))
    if schema:
        return records.read(schema, entries, file)
    kind = file.wrapper or ("TSV" if shape.delimiter == "\t" else "CSV")
    return unknown.read(f"{kind}, column {field}", field, entries, file, set(names), set())


def _name(cell: str) -> str:
    return plain(_PADDING.sub("", cell))


def _names_text(name: str) -> bool:
    return name in columns.USUAL_NAMES or bool(columns.SPEECH.fullmatch(name))


def _is_data(shape: _Shape) -> bool:
    """Whether what stands in the header's place reads like the rows below it."""
    if shape.width == 1:
        return " " in "".join(shape.header).strip()
    pairs = (pair for row in shape.body for pair in zip(shape.header, row, strict=False))
    recurs = any(name and name == cell for name, cell in pairs) and shape.header not in shape.body
    return recurs or any(cell.endswith((".", "!")) and " " in cell for cell in shape.header)


def _best_shape(file: File) -> _Shape:
    csv.field_size_limit(2**31 - 1)
    delimiters = ",;\t|" + " " * file.head.startswith('"')  # R parts quoted cells by spaces
    shapes = (_shape(file, delimiter) for delimiter in delimiters)
    return max(shapes, key=lambda it: (it.named, it.width, len(it.header)))


def _shape(file: File, delimiter: str) -> _Shape:
    reader = csv.reader(file.open(), skipinitialspace=True, **_dialect(delimiter))
    rows = list(islice(reader, columns.SAMPLE)) or [[]]
    top, widths = rows[:_TITLE_ROWS], Counter(len(row) for row in rows if row)
    filled = [sum(map(bool, map(str.strip, row))) for row in top]
    is_regular = max(widths.values(), default=0) > 0.6 * widths.total()
    if named := [at for at, row in enumerate(top) if _is_header(row, top, file.options.field)]:
        at = max(named, key=filled.__getitem__)
    else:  # the first row that is no title. An index's column may have no name
        least = max(filled) / 2 if is_regular else 0
        indexed = {at for at, row in enumerate(top) if is_regular and row[1:] and all(row[1:])}
        at = next((at for at, cells in enumerate(filled) if cells > least or at in indexed), 0)
    header, body = rows[at], list(filter(any, rows[at + 1 :]))
    overhangs = (len(row) == len(header) + 1 and bool(row[-1]) == bool(header[-1]) for row in body)
    if '\n"1"' in file.head and header and all(islice(overhangs, 5)):
        header = ["", *header]  # R gives the rows' numbers not even an empty one
    width = filled[at] if named or is_regular else 1
    return _Shape(bool(named), width, delimiter, at + 1, header, body)


def _is_header(row: list[str], rows: list[list[str]], wanted: str | None) -> bool:
    """Whether it names a column of text, with a word that is not just a value of other rows too."""
    is_sought = plain(wanted).__eq__ if wanted else _names_text
    sought = (cell for cell in row if is_sought(_name(cell)))
    is_named = any(sum(cell in other for other in rows if other != row) < 2 for cell in sought)
    return is_named and not any(map(str.isdigit, row))


def _dialect(delimiter: str) -> dict[str, Any]:
    return {"delimiter": delimiter, "escapechar": "\\" if delimiter == " " else None}


def _entries(file: File, shape: _Shape, skip: int, names: list[str], at: int) -> Iterator[Entry]:
    """With an empty one for each odd row. `at` is the text's column."""
    width, heading, odd, count = len(names), shape.header[at], list[int](), 0
    for count, row in enumerate(islice(_rows(file, shape), skip, None), 1):
        if len(row) != width or row[at].startswith(' "'):
            if (mended := _mended(row, width, at, shape.delimiter)) is None:
                odd.append(skip + count)
                yield {}
                continue
            row = mended
        repeats_header = row[at] == heading and width > 1
        if any(row) and not (repeats_header and list(map(plain, row)) == names):
            yield dict(zip(names, row, strict=False))
    if len(odd) > _MOST_ODD * count and (len(odd) > 1 or count == 1):
        raise Unreadable(
            f"has more cells than its header in {len(odd):,} of {count:,} rows, first in row "
            f"{odd[0]}. Put quotes round each text that holds the delimiter."
        )


def _mended(row: list[str], width: int, at: int, delimiter: str) -> list[str] | None:
    """A row that is short, or has a space before a quote, or the delimiter loose in its text."""
    if any(cell.startswith(' "') for cell in row):
        again = next(csv.reader([delimiter.join(row)], delimiter=delimiter, skipinitialspace=True))
        if len(again) == width:
            return again
    if not any(row[width:]):
        return (row + [""] * width)[:width]
    return [*row[:at], delimiter.join(row[at:])] if at == width - 1 else None


def _rows(file: File, shape: _Shape) -> Iterator[list[str]]:
    """Where quotes do not pair up, each line is a row, so that one stray quote costs nothing."""
    dialect, lines, again = _dialect(shape.delimiter), _lines(file, shape), _lines(file, shape)
    if shape.delimiter == "\t" and not _quotes_well(file):  # most programs write TSV unquoted
        dialect["quoting"] = csv.QUOTE_NONE
    spaced = f'{shape.delimiter} "' in file.head.partition("\n")[0]  # as in `id, "text"`
    rows = csv.reader(lines, skipinitialspace=spaced, strict=True, **dialect)
    done = passed = 0  # the lines that rows were made of, and those that `again` is past
    while True:
        try:
            for row in rows:
                yield row
                done = rows.line_num
            return
        except csv.Error:
            for line in islice(again, done - passed, rows.line_num - passed):
                yield from csv.reader([line.rstrip("\n")], **dialect)
            done = passed = rows.line_num


def _lines(file: File, shape: _Shape) -> Iterable[str]:
    if padding := _PADDING.search(shape.header[-1]):
        return (line.rstrip("\n" + padding[1]) + "\n" for line in file.open())
    return map(composed, file.open()) if shape.delimiter == " " else file.open()


def _quotes_well(file: File) -> bool:
    try:
        return all(row is not None for row in csv.reader(file.open(), delimiter="\t", strict=True))
    except csv.Error:
        return False
