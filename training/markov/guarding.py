"""Counting in how many of a private corpus's messages each word and each run of words stands."""

from collections.abc import Iterator
from itertools import compress
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

from engine.models.privacy import LEAST_MESSAGES, RUN, Guard, Hashes, fingerprints, word_hashes
from engine.models.records import Layout
from engine.text.stream import BOUNDARY
from engine.text.words import bare, words_of
from training.corpus import Corpus
from training.markov import counting
from training.markov.numbering import Ints, Numbered

_PIECE = 1 << 20  # tokens
_Value = TypeVar("_Value", bound=np.integer)


def guard_of(corpus: Corpus, text: Numbered) -> Guard:
    """`text` is the corpus in words."""
    bares: dict[str, int] = {}
    of_token = np.array([bares.setdefault(bare(token), len(bares)) for token in text.vocabulary])
    words = [word_hashes(words_of([token])) for token in text.vocabulary]
    sizes = np.fromiter(map(len, words), np.intp)
    hashes, ends = np.array([word for each in words for word in each], np.uint64), sizes.cumsum()

    holders, runs = np.zeros(len(bares), np.intp), list[Hashes]()
    for ids, messages in _pieces(corpus, text):
        holders += np.bincount(_once_each(of_token[ids], messages), minlength=len(bares))
        each = sizes[ids]
        said = hashes[(ends[ids] - each.cumsum()).repeat(each) + np.arange(each.sum())]
        messages = messages.repeat(each)
        within = messages[RUN - 1 :] == messages[: max(0, len(messages) - RUN + 1)]
        runs.append(_once_each(fingerprints(said, RUN)[within], messages[RUN - 1 :][within]))
    common = holders >= LEAST_MESSAGES
    return Guard.of(set(compress(bares, common)), compress(bares, ~common), _lone(runs))


def _pieces(corpus: Corpus, text: Numbered) -> Iterator[tuple[Ints, Ints]]:
    """Some tokens at a time, with the number of each one's message. In raw text that is a line."""
    ids, is_raw = text.ids, corpus.layout is Layout.RAW
    breaks = np.array([is_raw and token.startswith(("~n", "~r")) for token in text.vocabulary])
    breaks[0] = True
    starts, echoes = np.append(np.flatnonzero(breaks[ids]), len(ids)), _echoes(corpus)
    for first, last in counting.runs(starts, _PIECE):
        messages = np.arange(first, last, dtype=np.int32).repeat(np.diff(starts[first : last + 1]))
        piece = ids[starts[first] : starts[last]]
        kept = (piece > 0) & ~np.isin(messages, echoes)
        yield piece[kept], messages[kept]


def _echoes(corpus: Corpus) -> list[int]:
    """Exports overlap. A message that an earlier file has, with its neighbour, is the same one."""
    if len(corpus.files) < 2:
        return []
    messages = np.fromiter(map(hash, corpus.data.split(BOUNDARY)[:-1]), np.int64)
    pairs = fingerprints(messages.view(np.uint64), 2)
    file = np.searchsorted(corpus.files, np.arange(len(pairs)), "right")
    _, firsts, which = np.unique(pairs, return_index=True, return_inverse=True)
    again = np.flatnonzero(file[firsts][which] < file)
    return [*again.tolist(), *(again + 1).tolist()]


def _once_each(values: NDArray[_Value], messages: Ints) -> NDArray[_Value]:
    """Without a message's repeats of its own."""
    pairs = values.astype(np.uint64) + (messages.astype(np.uint64) << 32)
    return values[np.unique(pairs, return_index=True)[1]]


def _lone(pieces: list[Hashes]) -> Hashes:
    values = np.concatenate(pieces)
    pieces.clear()
    values.sort()
    is_new = np.append(counting.changes(values), True)
    lone: Hashes = values[is_new[:-1] & is_new[1:]]
    return lone
