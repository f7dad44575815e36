"""Counting n-grams by sorting.

The positions of the corpus are kept sorted by the n-gram that ends there. One stable sort by the
token before that n-gram gives the next order, so each order costs one sort of plain integers.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

EXACT_ORDERS = 3
PRUNE_ABOVE = 1_000_000
"""Above `EXACT_ORDERS`, from the first table with more contexts than this, a context is left out
when its suffix has a single successor: backing off to the suffix gives the same draw."""
Ints = NDArray[np.int32]


@dataclass(frozen=True)
class Counted:
    """The n-grams of one order, grouped by context, with the contexts in sorted order."""

    order: int
    at: Ints  # [grams]: a position of each one's last token; its context lies before that
    counts: Ints  # [grams]
    starts: Ints  # [contexts + 1]: each context's first gram
    pruned: bool

    @property
    def contexts(self) -> int:
        return len(self.starts) - 1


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


def count(ids: Ints, highest: int, *, prune: bool = True) -> Iterator[Counted]:
    """The tables of orders 1 to `highest`. No context reaches back past its message's start."""
    tokens, at = stable_order(ids[1:])
    at = at + 1
    gram = changes(tokens).cumsum(dtype=np.int32)  # the rank of each position's gram
    context = np.zeros(len(at), np.int32)  # and of its context
    branches = np.ones(1, bool)  # by context rank: whether it has several successors
    pruned = False
    for order in range(1, highest + 1):
        tokens, came_from = stable_order(ids[at - order])
        at, gram, context = at[came_from], gram[came_from], context[came_from]
        new_context = changes(tokens) | changes(context)
        if (
            prune
            and order > EXACT_ORDERS
            and (pruned := pruned or int(new_context.sum()) > PRUNE_ABOVE)
        ):
            keep = branches[context]
            at, gram, tokens, new_context = at[keep], gram[keep], tokens[keep], new_context[keep]
        goes_on = tokens != 0
        del tokens, came_from

        new_gram = new_context | changes(gram)
        firsts = _places(new_gram)
        starts = _places(new_context[firsts[:-1]])
        yield Counted(order, at[firsts[:-1]], np.diff(firsts), starts, pruned)
        if order < highest:
            branches = np.r_[False, np.diff(starts) > 1]
            del firsts, starts
            at = at[goes_on]
            gram, context = (new.cumsum(dtype=np.int32)[goes_on] for new in (new_gram, new_context))


def _places(marks: NDArray[np.bool_]) -> Ints:
    """Where the marks are, and then the end."""
    return np.flatnonzero(np.append(marks, True)).astype(np.int32)
