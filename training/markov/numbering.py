"""A corpus as integers, so that counting can be array work."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import count, islice

import numpy as np
from numpy.typing import NDArray

from engine.text.stream import BOUNDARY
from engine.text.tokens import END, Unit

_SLICE = 1 << 20
_CUT = re.compile(rb"(?<=\xff)|(?<=[^\s\xff])(?=[ \n])")  # after a message, or before a gap


@dataclass(frozen=True)
class Numbered:
    vocabulary: list[str]
    """Sorted, after id 0, which is the start of a message in a context and its end after one."""
    ids: NDArray[np.int32]
    """Begins with a 0, and has one after each message."""


def number(data: bytes, unit: Unit) -> Numbered:
    seen: defaultdict[str, int] = defaultdict(count(1).__next__, {END: 0})
    slices = [np.fromiter(map(seen.__getitem__, t), np.int32, len(t)) for t in _tokens(data, unit)]
    # Sorted ids make ties fall the same way whatever the order of the messages.
    vocabulary = [END, *sorted(islice(seen, 1, None))]
    ranks = np.empty(len(seen), np.int32)
    ranks[np.fromiter(map(seen.__getitem__, vocabulary), np.int32)] = np.arange(len(seen))
    return Numbered(vocabulary, ranks[np.concatenate([np.zeros(1, np.int32), *slices])])


def _tokens(data: bytes, unit: Unit) -> Iterator[list[str]]:
    """The tokens, a slice at a time: all at once they would take ten times the text's memory."""
    start = 0
    while start < len(data):
        cut = _CUT.search(data, start + _SLICE)
        stop = cut.start() if cut else len(data)
        first, *others = data[start:stop].split(BOUNDARY)
        if start and data[start - 1 : start] != BOUNDARY:
            tokens = unit.tokenise("x" + first.decode())[1:]  # the `x` stands for the word before
        else:
            tokens = unit.tokenise(first.decode())
        for message in others:
            tokens.append(END)
            tokens += unit.tokenise(message.decode())
        yield tokens
        start = stop
