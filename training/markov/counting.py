"""Counting n-grams by sorting.

The positions of the corpus are kept sorted by the n-gram that ends there. One stable sort by the
token before that n-gram gives the next order, so each order costs one sort of plain integers.
Contexts that end in different tokens have nothing in common, so a large corpus is counted in
piles, by that token, which bounds the memory that sorting takes.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from training.markov.numbering import Ints

EXACT_ORDERS = 2
PRUNE_ABOVE = 1_000_000
"""Above `EXACT_ORDERS`, from the first table with more contexts than this, a context is left out
when its suffix has a single successor: backing off to the suffix gives the same draw."""
_PILE = 1 << 22  # positions
_NEW_GRAM, _NEW_CONTEXT = 1, 2


@dataclass(frozen=True)
class Counted:
    """Some of the n-grams of one order, grouped by context, with the contexts in sorted order."""

    order: int
    at: Ints  # [grams]: a position of each one's last token; its context lies before that
    counts: Ints  # [grams]
    starts: Ints  # [contexts + 1]: each context's first gram
    pruned: bool

    @property
    def contexts(self) -> int:
        return len(self.starts) - 1


def count(ids: Ints, highest: int, *, prune: bool = True) -> Iterator[Counted]:
    """The tables of orders 1 to `highest`. No context reaches back past its message's start."""
    piles = [_Pile(ids, *tokens) for tokens in runs(np.append(0, occurrences(ids).cumsum()), _PILE)]
    pruned, contexts = False, 0
    for order in range(1, highest + 1):
        pruned |= contexts > PRUNE_ABOVE
        contexts = 0
        for pile in piles:
            yield (table := pile.count_next(order, pruned))
            if prune and not pruned and EXACT_ORDERS <= order < highest:
                # Each gram that does not end a message is a context of the next order.
                contexts += int(np.count_nonzero(ids[table.at]))


class _Pile:
    """The positions whose contexts end in a range of tokens, sorted by their grams."""

    def __init__(self, ids: Ints, first: int, last: int) -> None:
        self._ids, before = ids, ids[:-1]
        at = _places((first <= before) & (before < last))[:-1] + 1
        tokens, came_from = stable_order(ids[at])
        self._at = at[came_from]
        self._marks = changes(tokens).view(np.uint8)  # 0 where a position has the last one's gram

    def count_next(self, order: int, pruned: bool) -> Counted:
        if pruned:
            self._drop_forced()
        openings = self._lengthen(order)
        firsts = _places(self._marks > 0)
        starts = _places(self._marks[firsts[:-1]] == _NEW_CONTEXT)
        table = Counted(order, self._at[firsts[:-1]], np.diff(firsts), starts, pruned)
        self._at, self._marks = self._at[openings:], self._marks[openings:]
        return table

    def _drop_forced(self) -> None:
        context = (self._marks == _NEW_CONTEXT).cumsum(dtype=np.int32)
        branches = np.zeros(len(context) + 1, bool)
        branches[context[self._marks == _NEW_GRAM]] = True
        keep = branches[context]
        self._at, self._marks = self._at[keep], self._marks[keep]

    def _lengthen(self, order: int) -> int:
        """Sort by one more token. Returns how many positions, now the first, reached a start."""
        tokens, came_from = stable_order(self._ids[self._at - order])
        came_from = came_from.astype(np.intp)

        def still_new(mark: int) -> NDArray[np.bool_]:
            return changes((self._marks >= mark).cumsum(dtype=np.int32)[came_from])

        marks = still_new(_NEW_GRAM).view(np.uint8)
        marks[changes(tokens) | still_new(_NEW_CONTEXT)] = _NEW_CONTEXT
        self._at, self._marks = self._at[came_from], marks
        return int(np.count_nonzero(tokens == 0))


def occurrences(ids: Ints) -> Ints:
    """Of each token; for 0, the number of messages."""
    counts = np.zeros(ids.max() + 1, np.intp)
    np.add.at(counts, ids[1:], 1)
    return counts.astype(np.int32)


def runs(starts: NDArray[np.integer], size: int) -> Iterator[tuple[int, int]]:
    """Ranges of groups that hold about `size` items each, given where each group starts."""
    cuts = starts.searchsorted(np.arange(0, starts[-1], size, dtype=starts.dtype))
    return pairwise(dict.fromkeys([*cuts.tolist(), len(starts) - 1]))


def stable_order(keys: NDArray[np.integer]) -> tuple[Ints, Ints]:
    """Sort keys below 2**31, and say where each came from. Far faster than a stable argsort."""
    packed = np.empty((len(keys), 2), "<i4")
    packed[:, 0], packed[:, 1] = np.arange(len(keys), dtype=np.int32), keys
    packed.view("<i8").ravel().sort()
    return packed[:, 1], packed[:, 0]


def changes(values: NDArray[np.integer]) -> NDArray[np.bool_]:
    """True at the first of each run of equal values."""
    changed = np.ones(len(values), bool)
    np.not_equal(values[1:], values[:-1], out=changed[1:])
    return changed


def _places(marks: NDArray[np.bool_]) -> Ints:
    """Where the marks are, and then the end."""
    return np.flatnonzero(np.append(marks, True)).astype(np.int32)
