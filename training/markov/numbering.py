"""A corpus as integers, so that counting can be array work."""

import os
import re
import threading
import time
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import chain, compress, count
from operator import ne
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from engine.text.stream import BOUNDARY
from engine.text.tokens import END, Unit

_SLICE = 1 << 18  # bytes; all the tokens at once would take ten times the text's memory
_SHARE, _MOST_SHARES = 8 << 20, 4  # the fewest bytes that repay starting a process
_CUT = re.compile(rb"(?<=\xff)|(?<=[^\s\xff])(?=[ \n])")  # after a message, or before a gap
Ints = NDArray[np.int32]


@dataclass(frozen=True)
class Numbered:
    vocabulary: list[str]
    """Sorted, after id 0, which is the start of a message in a context and its end after one."""
    ids: Ints
    """Begins with a 0, and has one after each message."""


class _Stretch(NamedTuple):
    data: bytes
    continues: bool  # whether it begins inside a message

    def cut(self, size: int) -> Iterator["_Stretch"]:
        """Into stretches of about that size, between tokens."""
        data, continues, start = self.data, self.continues, 0
        while start < len(data):
            cut = _CUT.search(data, start + size)
            stop = cut.start() if cut else len(data)
            yield _Stretch(data[start:stop], continues)
            start, continues = stop, data[stop - 1 : stop] != BOUNDARY

    def tokens(self, unit: Unit) -> list[str]:
        first, *others = self.data.split(BOUNDARY)
        before = "x" * self.continues  # stands for the word before
        tokens = unit.tokenise(before + first.decode())[len(before) :]
        for message in others:
            tokens.append(END)
            tokens += unit.tokenise(message.decode())
        return tokens


def number(data: bytes, unit: Unit) -> Numbered:
    """A large text is shared out among processes."""
    whole = _Stretch(data, continues=False)
    if (shares := min(len(data) // _SHARE, _MOST_SHARES)) > 1:
        import loky

        if (shares := min(shares, loky.cpu_count())) > 1:
            own, *others = whole.cut(len(data) // shares + 1)
            watch = partial(_end_with, os.getpid())
            with loky.ProcessPoolExecutor(shares - 1, initializer=watch) as pool:
                pending = [pool.submit(_number, other, unit) for other in others]
                return _joined([_number(own, unit), *(each.result() for each in pending)])
    return _number(whole, unit)


def _end_with(parent: int) -> None:
    """The helper of a trainer that was killed would wait for ever to hand in its work."""

    def watch() -> None:
        while os.getppid() == parent:
            time.sleep(0.5)
        os._exit(1)

    if os.name == "posix":  # elsewhere an orphan keeps its parent's id
        threading.Thread(target=watch, daemon=True).start()


def _number(stretch: _Stretch, unit: Unit) -> Numbered:
    seen: defaultdict[str, int] = defaultdict(count(1).__next__, {END: 0})
    slices = (each.tokens(unit) for each in stretch.cut(_SLICE))
    ids = np.fromiter(map(seen.__getitem__, chain([END], chain.from_iterable(slices))), np.int32)
    return _joined([Numbered(list(seen), ids)])


def _joined(texts: Sequence[Numbered]) -> Numbered:
    """One after another, under one sorted vocabulary.

    Sorted ids make ties fall the same way whatever the order of the messages.
    """
    tokens = [token for text in texts for token in text.vocabulary[1:]]
    order = sorted(range(len(tokens)), key=tokens.__getitem__)
    tokens = list(map(tokens.__getitem__, order))
    is_new = list(map(ne, tokens, [None, *tokens]))
    ranks = np.empty(len(tokens), np.int32)
    ranks[order] = np.cumsum(is_new)
    ids, filled = np.zeros(1 + sum(len(text.ids) - 1 for text in texts), np.int32), 1
    for text in texts:
        own, ranks = np.split(ranks, [len(text.vocabulary) - 1])
        ids[filled : filled + len(text.ids) - 1] = np.insert(own, 0, 0)[text.ids[1:]]
        filled += len(text.ids) - 1
    return Numbered([END, *compress(tokens, is_new)], ids)
