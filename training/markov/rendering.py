"""Spelling out counted tables as fields and rows, with array work instead of a loop over them."""

from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

from engine.text.tokens import START, Unit
from training.markov.counting import Counted, runs
from training.markov.numbering import Ints

Pairs = list[bytes]
_BATCH = 4000  # grams, whose arrays then fit the processor's cache
_ALWAYS_KNOWN = 1000  # numbers, which spares the many small tables of speakers from teaching any
_SPACE, _NEWLINE = b" \n"


class Renderer:
    """Writes lines of space-separated pieces: the vocabulary, the start marker, and numbers."""

    def __init__(self, vocabulary: Sequence[str]) -> None:
        self._bytes, self._spans = np.empty(0, np.uint8), np.empty((0, 2), np.int32)
        self._add([*vocabulary, START])
        self._ramp = np.arange(0)
        self._start = len(vocabulary)
        self._numbers, self._first_number = np.empty(0, np.int32), 0

    def _add(self, pieces: Sequence[str]) -> None:
        added = np.frombuffer(" ".join([*pieces, ""]).encode(), np.uint8)
        ends = np.flatnonzero(added == _SPACE) + 1
        sizes = np.diff(ends, prepend=0)
        spans = np.stack([len(self._bytes) + ends - sizes, sizes], 1).astype(np.int32)
        self._bytes, self._spans = np.append(self._bytes, added), np.append(self._spans, spans, 0)

    def expect(self, counts: Ints) -> None:
        """Learn the numbers that the next rows will hold."""
        if len(self._numbers) and counts.max(initial=0) < _ALWAYS_KNOWN:
            return
        wanted = np.bincount(counts, minlength=_ALWAYS_KNOWN)
        wanted[:_ALWAYS_KNOWN] = 1
        self._numbers = np.flatnonzero(wanted).astype(np.int32)
        self._first_number = len(self._spans)
        self._add(list(map(str, self._numbers.tolist())))

    def lines(
        self,
        pieces: NDArray[np.integer],
        lasts: NDArray[np.integer],
        tabs: NDArray[np.integer] | None = None,
    ) -> bytes:
        """Join the pieces with spaces; but a line ends after `lasts`, and a tab follows `tabs`."""
        starts, sizes = self._spans.take(pieces, 0).T
        ends = sizes.cumsum()
        offsets = (starts - (ends - sizes)).repeat(sizes)
        if len(offsets) > len(self._ramp):
            self._ramp = np.arange(2 * len(offsets))
        offsets += self._ramp[: len(offsets)]
        text = self._bytes.take(offsets, mode="clip")
        if tabs is not None:
            text[ends[tabs] - 1] = ord("\t")
        text[ends[lasts] - 1] = _NEWLINE
        return bytes(text[:-1].data)

    def rows(self, tokens: Ints, counts: Ints, starts: NDArray[np.integer]) -> bytes:
        """A line for each group that `starts` marks out, most frequent first."""
        group = np.arange(len(starts) - 1).repeat(np.diff(starts))
        ranked = np.argsort((group << 32) - counts, kind="stable")
        pieces = np.empty((len(tokens), 2), np.intp)
        pieces[:, 0] = self._first_number + self._numbers.searchsorted(counts[ranked])
        pieces[:, 1] = tokens[ranked]
        return self.lines(pieces.ravel(), 2 * starts[1:] - 1)

    def in_context(self, ids: Ints) -> Ints:
        """In a context, id 0 is the start marker."""
        return np.where(ids, ids, self._start)

    def contexts(self, ids: Ints, at: Ints, order: int) -> bytes:
        """A line for the context before each position."""
        pieces = self.in_context(ids[at[:, None] + np.arange(-order, 0)])
        return self.lines(pieces.ravel(), np.arange(order - 1, pieces.size, order))


def batches(starts: NDArray[np.integer]) -> Iterator[tuple[int, int]]:
    return runs(starts, _BATCH)


def paired(fields: Sequence[bytes], values: bytes) -> Pairs:
    """Fields with their lines, in the flat form that a store takes."""
    pairs = [b""] * (2 * len(fields))
    pairs[::2], pairs[1::2] = fields, values.split(b"\n")
    return pairs


def table_pairs(table: Counted, ids: Ints, renderer: Renderer, unit: Unit) -> Iterator[Pairs]:
    renderer.expect(table.counts)
    for first, last in batches(table.starts):
        starts = table.starts[first : last + 1]
        grams = slice(starts[0], starts[-1])
        fields = renderer.contexts(ids, table.at[starts[:-1]], table.order)
        if unit is Unit.CHAR:
            fields = unit.field(fields.decode()).encode()
        rows = renderer.rows(ids[table.at[grams]], table.counts[grams], starts - starts[0])
        yield paired(fields.split(b"\n"), rows)


def vocabulary_pairs(counts: Ints, renderer: Renderer) -> Iterator[Pairs]:
    """Order 0 is one long row, so it is kept in numbered pages."""
    renderer.expect(counts)
    ranked = np.argsort(-counts, kind="stable").astype(np.int32)
    for page, start in enumerate(range(0, len(ranked), _BATCH)):
        tokens = ranked[start : start + _BATCH]
        yield [b"%d" % page, renderer.rows(tokens, counts[tokens], np.array([0, len(tokens)]))]
